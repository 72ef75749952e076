#pragma once

// Rewrites of a recipe's tree that make it the recipe of one row.

#include "srtctl/matrix/project.hpp"
#include "srtctl/matrix/row.hpp"

namespace srtctl::matrix {

/// A variant that leaves its model and workload to the row.
bool is_fragment(const yaml::Node& variant);

/// Lays a fragment over the project's shared blocks and fills it in from the row; then replaces the references of any
/// recipe. `record` is that of the row's cluster in the runner file, or a null.
void bind_recipe(yaml::Node& variant, const Project& project, const Row& row, const yaml::Node& record,
                 Diagnostics& diagnostics);

/// Makes a complete recipe run only the row's concurrencies, if it has them all.
void narrow_to_row(yaml::Node& variant, const Row& row);

/// A container name that stands for the row's image, unless the cluster says otherwise.
bool is_image_alias(std::string_view container);

}  // namespace srtctl::matrix
