#pragma once

#include "srtctl/matrix/row.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::matrix {

/// Keeps the variants that have a single-node row's concurrency, GPUs and KV offloading. If several are left, keeps
/// those that also have the row's engine, speculation, parallelism and memory budget.
void keep_matching_variants(std::vector<yaml::Node>& variants, const Row& row);

}  // namespace srtctl::matrix
