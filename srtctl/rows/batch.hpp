#pragma once

// The rows that one `matrix apply` submits as a sweep.

#include "srtctl/rows/row_jobs.hpp"

namespace srtctl::rows {

struct Batch {
  std::vector<RowJob> jobs;  // Of the rows whose recipe was found.
  std::int64_t without_recipe = 0;
  std::int64_t faulty = 0;  // Rows that a dry run has left out for their errors.
  std::int64_t for_other_clusters = 0;
  Diagnostics findings;

  /// Which rows cannot run, in a sentence.
  std::string describe_losses() const;

  /// The settings that hold for the whole sweep, which has one image cache. There must be a job.
  compile::Settings shared_settings() const;
};

/// A sweep goes to one cluster. If `runner` names it, the rows of other clusters are left out. If `runner` is empty,
/// the rows themselves must agree on one.
Result<Batch> compile_batch(const matrix::Matrix& matrix, matrix::Rows chosen, const compile::Settings& settings,
                            const std::string& runner);

}  // namespace srtctl::rows
