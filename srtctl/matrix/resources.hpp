#pragma once

// These functions work out how much memory and how many nodes a row takes.

#include "srtctl/matrix/matrix.hpp"
#include "srtctl/matrix/row.hpp"

namespace srtctl::matrix {

/// The gigabytes of a node's memory that belong to a worker of `gpus` GPUs on the runners of `label`.
Result<std::int64_t> dram_budget_gb(const Runners& runners, const std::string& label, double utilization,
                                    std::int64_t gpus, bool is_multinode);

/// Counts the nodes of a multi-node row. The count comes from the recipe if the recipe tells, and otherwise from the
/// row's workers.
Result<std::int64_t> count_nodes(const Matrix& matrix, const Row& row);

}  // namespace srtctl::matrix
