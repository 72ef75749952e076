#pragma once

#include "srtctl/matrix/row.hpp"

namespace srtctl::ci {

/// Says how one key's rows differ, whatever their order. A changed row counts as both removed and added.
struct RowDiff {
  std::size_t added = 0;
  std::size_t removed = 0;
  Words changes;  // Lines that name the changed fields, and the added and removed points.

  bool is_empty() const { return added == 0 && removed == 0; }
};

RowDiff diff_rows(const matrix::Rows& before, const matrix::Rows& after);

}  // namespace srtctl::ci
