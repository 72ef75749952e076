#pragma once

// Decides whether Slurm will ever accept or start a job, because sbatch accepts many jobs that then wait for ever.
// These functions only compute, and change nothing.

#include "srtctl/sweep/progress.hpp"

namespace srtctl::sweep {

/// The partitions that the item's job may run in. Empty if Slurm does not list them.
std::vector<const launch::Partition*> partitions_of(const Item& item, const std::vector<launch::Partition>& all);

/// Says why the job needs more nodes than the partition can give. Empty if the job fits.
std::string misfit(const Item& item, const launch::Partition& partition);
/// Says why the job fits none of its partitions. Empty if it fits one.
std::string misfit(const Item& item, const std::vector<launch::Partition>& all);

/// Whether this reason for a pending job could keep it waiting for ever.
bool may_never_pass(std::string_view reason);

/// Says why a job that is pending for `reason` can never start. Empty if the job may still start.
std::string why_it_never_starts(const Item& item, std::string_view reason, const std::vector<launch::Partition>& all);

/// Whether sbatch would accept the item's job once other jobs of the sweep have ended. `queued` are the items that have
/// a job in the queue.
bool room_will_come(const launch::Refusal& refusal, const Item& item, const std::vector<const Item*>& queued);

}  // namespace srtctl::sweep
