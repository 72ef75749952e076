#pragma once

#include "srtctl/base/diagnostics.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::yaml {

/// The tree of the one document in `source`, which is printable UTF-8; or nothing, and an error.
std::optional<Node> build_tree(const Source& source, Diagnostics& diagnostics);

}  // namespace srtctl::yaml
