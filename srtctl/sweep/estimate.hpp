#pragma once

#include "srtctl/sweep/state.hpp"

namespace srtctl::sweep {

/// What `items` are likely to cost, going by the completed jobs of the same servers in `output_root`, as a line. Empty
/// if there are none.
std::string describe_estimate(const std::vector<Item>& items, job::Sharing sharing, const Path& output_root);

}  // namespace srtctl::sweep
