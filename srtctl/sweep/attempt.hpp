#pragma once

#include "srtctl/sweep/state.hpp"

namespace srtctl::sweep {

/// The plan of an item's next job: it measures only what is `missing`, and keeps off the `faulty_nodes`. A client that
/// cannot be told its points measures them all.
void prepare_attempt(plan::Plan& plan, const Item& item, const std::vector<Wanted>& missing, const Words& faulty_nodes);

/// The value of `--exclude` for an item, given the nodes that the sweep has found faulty.
std::string exclusions(const Item& item, const Words& faulty_nodes);

/// Whether a job with the directives `other` would be refused by sbatch as one with `refused` was, with `message`.
bool would_be_refused_alike(const std::string& message, const TextMap& refused, const TextMap& other);

}  // namespace srtctl::sweep
