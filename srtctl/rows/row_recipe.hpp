#pragma once

// Finds a row's recipe, and the settings with which that recipe is compiled.

#include "srtctl/compile/compile.hpp"
#include "srtctl/matrix/recipe_lookup.hpp"
#include "srtctl/rows/setting.hpp"

namespace srtctl::rows {

struct RowRecipe {
  matrix::RecipeReference reference;
  std::optional<yaml::Document> bound;  // Absent if none was found, or after an error.
  compile::Settings settings;
  /// The variables that the project, the cluster and the row's settings add to the variables that describe the row.
  TextMap variables;
  Diagnostics findings;
};

/// Finds and binds the row's recipe, and applies the project's rules. If `settings` has no cluster file, the cluster's
/// record is used.
RowRecipe recipe_of_row(const Setting& setting, compile::Settings settings);

}  // namespace srtctl::rows
