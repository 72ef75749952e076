#pragma once

#include "srtctl/rows/row_recipe.hpp"

namespace srtctl::rows {

/// Warns where the row and its bound recipe disagree. That matters because results are published under the row, while
/// the recipe is what runs. With `is_whole_item`, the row has all the concurrencies of its item.
void cross_check(const matrix::Row& row, const RowRecipe& recipe, bool is_whole_item, bool has_fixed_acceptance,
                 Diagnostics& findings);

}  // namespace srtctl::rows
