#pragma once

// Where a sweep stands, and what it should do next. These functions only compute, and change nothing.

#include "srtctl/sweep/state.hpp"

namespace srtctl::sweep {

/// The benchmarks that are still to be run, each with the points that no job has delivered. A point counts as delivered
/// only if it can be published.
std::vector<Wanted> missing_of(const Item& item);
bool is_done(const Item& item);
/// Whether the item has a job that has yet to give its verdict.
bool is_under_way(const Item& item);
/// Whether that job is still pending.
bool is_waiting(const Item& item);
const record::Cause* last_cause(const Item& item);

/// A sweep's state in which each attempt has its job.
struct Progress : State {
  std::string held;       // Why no job may start for now. The waiting jobs keep their places.
  bool looks_on = false;  // This process may only watch, and may not advance the sweep.

  /// The jobs of all attempts of all items.
  std::vector<const JobView*> jobs() const;
  /// Copies of those jobs, without the jobs of superseded items.
  std::vector<JobView> current_jobs() const;
  /// Null if there is no canary, or if it has served.
  const Item* canary_item() const;
  /// Jobs that wait while the sweep is held do not count.
  bool any_active() const;
  /// Whether the item needs a job, or another one, in this round.
  bool wants_job(const Item& item) const;
  bool is_over() const;
  bool succeeded() const;
};

/// Gives the item's attempt its job, which the item may share with other items.
void set_job(const Item& item, Attempt& attempt, JobView job);

Progress view_sweep(const Folder& folder, State state, const launch::Queue& queue);

/// Fails if `progress` was made from the queue of another cluster, which knows nothing about the sweep's jobs.
Result<> check_cluster(const Progress& progress);

/// Whether a job of this round could not write its own files.
bool has_met_a_full_disk(const Progress& progress);
std::string why_held_for_space(const Folder& folder);

/// Says why the sweep should stop: its canary has failed for good, or its jobs keep failing in the same way. Empty if
/// the sweep should go on.
std::string reason_to_halt(const Progress& progress);

/// Gives a verdict to each job that has ended without one.
Result<> settle_all(Progress& progress);

}  // namespace srtctl::sweep
