#pragma once

// Two set-ups as alternating server starts on the same nodes, so that neither the hardware nor a slow drift favours
// one.

#include <array>

#include "srtctl/sweep/follow.hpp"

namespace srtctl::sweep {

using Sides = std::array<job::Frozen, 2>;
/// The last tag of each side's jobs.
constexpr std::array<std::string_view, 2> kSideTags{"base", "new"};

/// The jobs in the order in which they run. The side that needs more nodes comes first, since the others use its nodes.
Result<std::vector<job::Frozen>> alternating_jobs(const Sides& sides, int starts);

/// Runs the first of `jobs` wherever Slurm puts it, and then the others on its nodes, one at a time. Gives the attempts
/// of each job, or nothing if the wait was interrupted. It stops early if the first job fails.
Result<std::optional<std::vector<ItemProgress>>> run_on_same_nodes(std::vector<job::Frozen> jobs,
                                                                   const Observer& observer,
                                                                   const std::function<void(const Progress&)>& on_look);

}  // namespace srtctl::sweep
