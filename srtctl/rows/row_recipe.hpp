#pragma once

// From a row to its recipe, and the settings with which that is compiled.

#include "srtctl/compile/compile.hpp"
#include "srtctl/matrix/matrix.hpp"
#include "srtctl/matrix/recipe_lookup.hpp"

namespace srtctl::rows {

struct RowRecipe {
  matrix::RecipeReference reference;
  std::optional<yaml::Document> bound;  // Absent if none was found, or after an error.
  compile::Settings settings;
  Diagnostics findings;
};

/// Finds and binds the row's recipe. `record`, that of its cluster or a null, stands in where `settings` has no cluster
/// file.
RowRecipe recipe_of_row(const matrix::Project& project, const matrix::Row& row, const yaml::Node& record,
                        compile::Settings settings);

/// The record of the first cluster that can run the row; a null if the runner file has none.
const yaml::Node& first_record(const matrix::Runners& runners, const matrix::Row& row);

}  // namespace srtctl::rows
