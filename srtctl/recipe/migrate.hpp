#pragma once

#include "srtctl/base/diagnostics.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::recipe {

/// Returns a whole file, with its variants, in schema 2. Returns nothing if the file needs no change, or has an error.
std::optional<yaml::Node> migrate(const yaml::Node& root, Diagnostics& diagnostics);

}  // namespace srtctl::recipe
