#pragma once

// Runs two set-ups as alternating server starts on the same nodes, so that neither the hardware nor a slow drift
// favours one side.

#include <array>

#include "srtctl/sweep/follow.hpp"

namespace srtctl::sweep {

using Sides = std::array<job::Frozen, 2>;
/// The last tag of each side's jobs.
constexpr std::array<std::string_view, 2> kSideTags{"base", "new"};

/// The jobs in the order in which they run. The side that needs more nodes comes first, because all later jobs use the
/// first job's nodes.
Result<std::vector<job::Frozen>> alternating_jobs(const Sides& sides, int starts);

/// Runs the first of `jobs` wherever Slurm puts it, and then the other jobs on the same nodes, one at a time. Stops
/// early if the first job fails. Returns the attempts of each job, or nothing if the wait was interrupted.
Result<std::optional<std::vector<Item>>> run_on_same_nodes(std::vector<job::Frozen> jobs, const Observer& observer,
                                                           const std::function<void(const Progress&)>& on_look);

}  // namespace srtctl::sweep
