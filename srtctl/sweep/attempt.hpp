#pragma once

#include "srtctl/sweep/state.hpp"

namespace srtctl::sweep {

/// Changes `plan` to measure only `concurrencies`, where its benchmark can be told so. Otherwise it measures them all.
void narrow_to_points(plan::Plan& plan, const std::vector<int>& concurrencies);

/// The value of `--exclude` for an item, given the nodes that the sweep has found faulty.
std::string exclusions(const Item& item, const Words& faulty_nodes);

/// Whether a job with the directives `other` would be refused by sbatch as one with `refused` was, with `message`.
bool would_be_refused_alike(const std::string& message, const TextMap& refused, const TextMap& other);

}  // namespace srtctl::sweep
