#pragma once

#include <string>

#include "srtctl/yaml/parse.hpp"

namespace srtctl::yaml {

/// Block-style YAML that reads back, here and in PyYAML, as the same values.
std::string write(const Node& tree);

/// The same for a tree that was made from `original`, whose comments and blank lines it keeps.
std::string write(const Node& tree, const Document& original);

}  // namespace srtctl::yaml
