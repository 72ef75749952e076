#pragma once

// These functions choose the rows that run an accuracy eval, after their benchmark or in its place.

#include "srtctl/matrix/row.hpp"

namespace srtctl::matrix {

enum class Evals {
  none,
  marked,  // All rows stay, and some are marked.
  only,    // Only the marked rows stay, as eval-only rows.
  all,     // Every row that can have an eval becomes an eval-only row.
};

/// Marks the rows that get an eval. Whether a row is marked depends on the other rows.
Rows select_evals(Rows rows, Evals evals, bool is_later_format);

/// Applies the later format's rule that there is one eval for each deployment, suite and concurrency.
void drop_repeated_evals(Rows& rows);

/// Keeps the lowest concurrency of each shape. Without `groups_multinode`, each multi-node row keeps its own lowest
/// concurrency.
Rows trim_concurrencies(Rows rows, bool groups_multinode);

}  // namespace srtctl::matrix
