#pragma once

// Which rows also, or only, run an accuracy evaluation.

#include "srtctl/matrix/row.hpp"

namespace srtctl::matrix {

enum class Evals {
  none,
  marked,  // All rows stay, and some are marked.
  only,    // Just those, as eval-only rows.
  all,     // Every row that can have one, as an eval-only row.
};

/// The choice depends on all of `rows` together.
Rows select_evals(Rows rows, Evals evals, bool is_later_format);

/// The later format's rule: one eval for each deployment, suite and concurrency.
void drop_repeated_evals(Rows& rows);

/// Keeps the lowest concurrency of each shape. Unless `groups_multinode`, each multi-node row keeps its own lowest.
Rows trim_concurrencies(Rows rows, bool groups_multinode);

}  // namespace srtctl::matrix
