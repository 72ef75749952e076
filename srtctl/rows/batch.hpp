#pragma once

// The rows that one `matrix apply` submits as a sweep.

#include "srtctl/rows/row_jobs.hpp"

namespace srtctl::rows {

/// What is kept of a compiled row. Its recipe and its plan are dropped, because there may be thousands of rows.
struct BatchRow {
  matrix::Row row;
  matrix::RecipeReference reference;
  Diagnostics findings;
  bool has_plan = false;
};

/// Called with each row that has a plan, on several threads. Positions follow the order of the rows, and are below the
/// number of rows.
using RowTaker = std::function<void(std::size_t position, const RowJob&)>;

struct Batch {
  std::vector<BatchRow> jobs;  // The rows whose recipe was found.
  compile::Settings settings;  // These settings apply to the whole sweep, which has one image cache.
  std::int64_t without_recipe = 0;
  std::int64_t faulty = 0;  // The rows that a dry run has left out because of their errors.
  std::int64_t for_other_clusters = 0;
  Diagnostics findings;

  /// Says in one sentence which rows cannot run. Empty if all can.
  std::string describe_losses() const;
};

/// A sweep runs on one cluster. If `runner` names that cluster, the rows of other clusters are left out. If `runner` is
/// empty, all rows must agree on one cluster.
Result<Batch> compile_batch(const matrix::Matrix& matrix, matrix::Rows chosen, const compile::Settings& settings,
                            const std::string& runner, const RowTaker& take);

}  // namespace srtctl::rows
