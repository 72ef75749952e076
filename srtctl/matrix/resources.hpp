#pragma once

// What a row takes of its machines.

#include "srtctl/matrix/matrix.hpp"
#include "srtctl/matrix/row.hpp"

namespace srtctl::matrix {

/// The gigabytes of a node's memory that belong to a worker of `gpus` GPUs on the runners of `label`.
Result<std::int64_t> dram_budget_gb(const Runners& runners, const std::string& label, double utilization,
                                    std::int64_t gpus, bool is_multinode);

/// The nodes of a multi-node row: its recipe's where that can say, else what its workers fill.
Result<std::int64_t> count_nodes(const Matrix& matrix, const Row& row);

}  // namespace srtctl::matrix
