#pragma once

#include "srtctl/base/diagnostics.hpp"
#include "srtctl/base/json.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::recipe {

/// Returns the number of combinations in the grid of `root`'s `sweep` block, or 0 after an error.
std::size_t count_grid_points(const yaml::Node& root, Diagnostics& diagnostics);

/// An upper bound on the number of YAML values in any variant of a valid grid.
std::size_t most_values_of_a_point(const yaml::Node& root);

/// Returns the recipe with each `{parameter}` filled in for combination `index`. The last parameter varies fastest.
yaml::Node grid_point(const yaml::Node& root, std::size_t index);

/// Returns the value of each parameter in combination `index`.
Json grid_values(const yaml::Node& root, std::size_t index);

}  // namespace srtctl::recipe
