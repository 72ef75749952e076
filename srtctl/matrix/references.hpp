#pragma once

#include "srtctl/base/diagnostics.hpp"
#include "srtctl/matrix/row.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::matrix {

/// Replaces each value `@fabric.NAME` from the cluster's record, and each value `@dram.NAME` from the row's memory
/// budget. A `@dram` reference may also be a whole string inside JSON text. Any other use of a reference is reported.
void replace_references(yaml::Node& recipe, const Row& row, const yaml::Node& record, Diagnostics& diagnostics);

}  // namespace srtctl::matrix
