#pragma once

// Decides which items of a sweep share a job, and makes that job's plan.

#include <functional>

#include "srtctl/sweep/partitions.hpp"
#include "srtctl/sweep/progress.hpp"

namespace srtctl::sweep {

/// The items that share one job, each with its plan for this attempt. The job is submitted for the first item.
struct Party {
  std::vector<std::size_t> items;
  std::vector<job::Frozen> own;
  std::optional<job::Frozen> shared;
  Words members;  // The items' member ids, or one empty id for a job of one item.

  job::Frozen& job() { return shared ? *shared : own.front(); }
  const job::Frozen& job() const { return shared ? *shared : own.front(); }
};

/// The item, and the others that want a job and can share its server.
std::vector<std::size_t> company_of(const State& state, std::size_t index,
                                    const std::function<bool(std::size_t)>& wants_job, Partitions& partitions);

/// Each plan is narrowed to what its item still lacks, and avoids the `excluded` nodes.
Result<Party> gather_party(const Folder& folder, const Progress& progress, std::vector<std::size_t> items,
                           const Words& excluded);

}  // namespace srtctl::sweep
