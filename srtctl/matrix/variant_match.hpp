#pragma once

#include "srtctl/matrix/row.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::matrix {

/// The member of a role's `args` that has one of these names; a null if none has.
const yaml::Node& flag_of_role(const yaml::Node& role, Keys spellings);

/// Keeps the variants that have a single-node row's concurrency and GPUs and, if several are left, those with its
/// engine, speculation and parallelism.
void keep_matching_variants(std::vector<yaml::Node>& variants, const Row& row);

}  // namespace srtctl::matrix
