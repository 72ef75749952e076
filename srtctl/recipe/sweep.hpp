#pragma once

#include "srtctl/base/diagnostics.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::recipe {

/// The size of the grid in `root`'s `sweep`; 0 after an error.
std::size_t count_grid_points(const yaml::Node& root, Diagnostics& diagnostics);

/// The recipe with each `{parameter}` filled in. The last parameter varies fastest.
yaml::Node grid_point(const yaml::Node& root, std::size_t index);

}  // namespace srtctl::recipe
