#pragma once

// The rows that one `matrix apply` submits as a sweep.

#include "srtctl/rows/row_jobs.hpp"

namespace srtctl::rows {

/// What is kept of a compiled row. Its recipe and its plan are not, because there may be thousands.
struct BatchRow {
  matrix::Row row;
  matrix::RecipeReference reference;
  Diagnostics findings;
  bool has_plan = false;
};

/// Is given each row that has a plan, on several threads. Positions rise with the rows, and are less than their number.
using RowTaker = std::function<void(std::size_t position, const RowJob&)>;

struct Batch {
  std::vector<BatchRow> jobs;  // The rows whose recipe was found.
  compile::Settings settings;  // They hold for the whole sweep, which has one image cache.
  std::int64_t without_recipe = 0;
  std::int64_t faulty = 0;  // Rows that a dry run has left out for their errors.
  std::int64_t for_other_clusters = 0;
  Diagnostics findings;

  /// Which rows cannot run, in a sentence.
  std::string describe_losses() const;
};

/// A sweep goes to one cluster. If `runner` names it, the rows of other clusters are left out. If `runner` is empty,
/// the rows themselves must agree on one.
Result<Batch> compile_batch(const matrix::Matrix& matrix, matrix::Rows chosen, const compile::Settings& settings,
                            const std::string& runner, const RowTaker& take);

}  // namespace srtctl::rows
