#pragma once

#include <string>

#include "srtctl/yaml/parse.hpp"

namespace srtctl::yaml {

/// Block-style YAML that reads back, here and in PyYAML, as the same values.
std::string write(const Node& tree);

/// Writes a tree that was made from `original`, and keeps the comments and blank lines of `original`.
std::string write(const Node& tree, const Document& original);

}  // namespace srtctl::yaml
