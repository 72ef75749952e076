#pragma once

// Decides which nodes a sweep avoids. These functions only compute, and change nothing.

#include "srtctl/sweep/progress.hpp"

namespace srtctl::sweep {

/// The nodes that this round's verdicts blame, the most often blamed first.
Words suspect_nodes(const Progress& progress);

/// As many of the `suspects` as the item's job can do without.
Words nodes_to_exclude(const Item& item, const Words& suspects, const std::vector<launch::Partition>& partitions);

/// The value of `--exclude`: `excluded`, and the nodes that the item's recipe excludes.
std::string exclusion_list(const Item& item, const Words& excluded);

}  // namespace srtctl::sweep
