#pragma once

#include "srtctl/base/diagnostics.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::yaml {

/// Builds the tree of the one document in `source`, which must be printable UTF-8. On failure, reports an error and
/// returns nothing.
std::optional<Node> build_tree(const Source& source, Diagnostics& diagnostics);

}  // namespace srtctl::yaml
