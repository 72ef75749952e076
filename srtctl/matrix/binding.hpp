#pragma once

// These functions edit a recipe's tree so that it becomes the recipe of one row.

#include "srtctl/matrix/project.hpp"
#include "srtctl/matrix/row.hpp"

namespace srtctl::matrix {

/// Whether the variant is a fragment, which leaves its model and its workload to the row.
bool is_fragment(const yaml::Node& variant);

/// Lays a fragment over the project's shared blocks, and fills it in from the row. Then replaces the `@` references, in
/// a complete recipe too. `record` is the record of the row's cluster, or a null.
void bind_recipe(yaml::Node& variant, const Project& project, const Row& row, const yaml::Node& record,
                 Diagnostics& diagnostics);

/// If the recipe lists all of the row's concurrencies, removes the other concurrencies from that list.
void narrow_to_row(yaml::Node& variant, const Row& row);

/// Whether a container name is an alias. An alias stands for the row's image, unless the cluster defines it.
bool is_image_alias(std::string_view container);

}  // namespace srtctl::matrix
