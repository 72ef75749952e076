#pragma once

// From a row to its plan. `matrix apply` and `ci` both go this way, so what CI compares is what runs.

#include "srtctl/compile/compile.hpp"
#include "srtctl/matrix/matrix.hpp"
#include "srtctl/matrix/recipe_lookup.hpp"

namespace srtctl::gate {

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

/// The one variant of a recipe that was bound.
compile::Compilation compile_row(const RowRecipe& recipe, const matrix::Row& row);

/// The record of the first cluster that can run the row; a null if the runner file has none.
const yaml::Node& first_record(const matrix::Runners& runners, const matrix::Row& row);

}  // namespace srtctl::gate
