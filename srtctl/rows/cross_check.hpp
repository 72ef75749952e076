#pragma once

#include "srtctl/rows/row_recipe.hpp"

namespace srtctl::rows {

/// Warns where the row, under which results are published, says something else than the bound recipe, which runs.
/// With `is_whole_item`, the row has all of its item's concurrencies.
void cross_check(const matrix::Row& row, const RowRecipe& recipe, bool is_whole_item, bool has_fixed_acceptance,
                 Diagnostics& findings);

}  // namespace srtctl::rows
