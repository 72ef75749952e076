#pragma once

#include "srtctl/matrix/row.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::matrix {

/// Keeps the variants that have a single-node row's concurrency and GPUs and, if several are left, those with its
/// engine, speculation and parallelism.
void keep_matching_variants(std::vector<yaml::Node>& variants, const Row& row);

}  // namespace srtctl::matrix
