#pragma once

// Decides which items of a sweep share a job, and makes that job's plan.

#include <functional>

#include "srtctl/sweep/partitions.hpp"

namespace srtctl::sweep {

/// The items that share one job, each with its plan for this attempt. The job is submitted for the first item.
struct Party {
  std::vector<Item*> items;
  std::vector<job::Frozen> own;
  std::optional<job::Frozen> shared;
  Words members;  // The items' member ids, or one empty id for a job of one item.

  job::Frozen& job() { return shared ? *shared : own.front(); }
  const job::Frozen& job() const { return shared ? *shared : own.front(); }
};

/// The item, and the others that want a job and can share its server.
std::vector<Item*> company_of(State& state, Item& host, const std::function<bool(const Item&)>& wants_job,
                              Partitions& partitions);

/// Adapts `plan` for the item's next job, which measures only what is missing and avoids the `excluded` nodes. If a
/// client cannot be told which points to measure, it measures them all.
void prepare_attempt(plan::Plan& plan, const Item& item, const Words& excluded);

/// Loads and prepares each item's plan, and merges them.
Result<Party> gather_party(const Folder& folder, std::vector<Item*> items, const Words& excluded);

}  // namespace srtctl::sweep
