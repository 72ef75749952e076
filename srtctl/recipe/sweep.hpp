#pragma once

#include "srtctl/base/diagnostics.hpp"
#include "srtctl/base/json.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::recipe {

/// The size of the grid in `root`'s `sweep`; 0 after an error.
std::size_t count_grid_points(const yaml::Node& root, Diagnostics& diagnostics);

/// At least as many values as any point of a sound grid has.
std::size_t most_values_of_a_point(const yaml::Node& root);

/// The recipe with each `{parameter}` filled in. The last parameter varies fastest.
yaml::Node grid_point(const yaml::Node& root, std::size_t index);

/// The value of each parameter at that point.
Json grid_values(const yaml::Node& root, std::size_t index);

}  // namespace srtctl::recipe
