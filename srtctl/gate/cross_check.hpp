#pragma once

#include "srtctl/gate/row_recipe.hpp"

namespace srtctl::gate {

/// Warns where the row, under which results are published, says something else than the bound recipe, which runs.
/// With `is_whole_item`, the row has all of its item's concurrencies.
void cross_check(const matrix::Row& row, const RowRecipe& recipe, bool is_whole_item, Diagnostics& findings);

}  // namespace srtctl::gate
