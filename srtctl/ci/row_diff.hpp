#pragma once

#include "srtctl/matrix/row.hpp"

namespace srtctl::ci {

/// How one key's rows differ, as multisets. A changed row counts as removed and as added.
struct RowDiff {
  std::size_t added = 0;
  std::size_t removed = 0;
  Words changes;  // For people: fields that changed, and points that came and went.

  bool is_empty() const { return added == 0 && removed == 0; }
};

RowDiff diff_rows(const matrix::Rows& before, const matrix::Rows& after);

}  // namespace srtctl::ci
