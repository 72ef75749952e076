#pragma once

// Whether Slurm will ever take or start a job. sbatch accepts many that then wait for ever. Nothing here acts.

#include "srtctl/sweep/progress.hpp"

namespace srtctl::sweep {

/// The partitions that the item's job may run in. Empty if Slurm does not list them.
std::vector<const launch::Partition*> partitions_of(const Item& item, const std::vector<launch::Partition>& all);

/// Why the job has more nodes than the partition can give; empty if it has not.
std::string misfit(const Item& item, const launch::Partition& partition);
/// The same for all its partitions.
std::string misfit(const Item& item, const std::vector<launch::Partition>& all);

/// Whether this reason for a pending job could keep it waiting for ever.
bool may_never_pass(std::string_view reason);

/// Why a job that is pending for `reason` can never start; empty if it may yet.
std::string why_it_never_starts(const Item& item, std::string_view reason, const std::vector<launch::Partition>& all);

/// Whether sbatch would take the item's job once others of the sweep have ended. `queued` are the items that have one.
bool room_will_come(const launch::Refusal& refusal, const Item& item, const std::vector<const Item*>& queued);

}  // namespace srtctl::sweep
