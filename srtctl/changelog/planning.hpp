#pragma once

// plan_rows() turns new changelog entries into the rows that they ask to run.

#include "srtctl/changelog/entry.hpp"
#include "srtctl/matrix/matrix.hpp"
#include "srtctl/matrix/row.hpp"

namespace srtctl::changelog {

struct PlanOptions {
  bool trim_conc = false;
  bool all_evals = false;
  bool evals_only = false;
};

struct PlannedRows {
  matrix::Rows throughput;
  matrix::Rows evals;

  matrix::Rows all() const;
};

/// `base` is the matrix before the change, and only append-only entries need it. Returns nothing after an error.
std::optional<PlannedRows> plan_rows(const std::vector<Entry>& entries, const matrix::Matrix& head,
                                     const matrix::Matrix& base, const PlanOptions& options, Diagnostics& diagnostics);

/// Returns the JSON that `changelog plan` prints. `metadata` becomes its last member.
Json to_json(const PlannedRows& rows, const matrix::Matrix& matrix, Json metadata);

}  // namespace srtctl::changelog
