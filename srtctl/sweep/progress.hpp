#pragma once

// Where a sweep stands, and what it should do next. These functions only compute, and change nothing.

#include "srtctl/sweep/job_view.hpp"
#include "srtctl/sweep/state.hpp"

namespace srtctl::sweep {

struct ItemProgress {
  std::vector<JobView> jobs;  // One for each attempt.

  /// The benchmarks that are still to be run, each with the points that no job has delivered. A point counts as
  /// delivered only if it can be published.
  std::vector<Wanted> missing(const Item& item) const;
  bool is_done(const Item& item) const;
  /// Whether the item has a job that has yet to give its verdict.
  bool is_under_way() const { return !jobs.empty() && jobs.back().active && !jobs.back().verdict; }
  const record::Cause* last_cause() const;
};

struct Progress {
  State state;
  std::vector<ItemProgress> items;  // One for each item of the state.
  std::string held;                 // Why no job may start for now. The waiting jobs keep their places.
  bool looks_on = false;            // This process may only watch, and may not advance the sweep.

  /// Jobs that wait while the sweep is held do not count.
  bool any_active() const;
  /// Whether the item needs a job, or another one, in this round.
  bool wants_job(std::size_t index) const;
  bool is_over() const;
  bool succeeded() const;
};

/// Returns `job` as this item's attempt. The item may share the job with other items.
JobView as_seen_by(const Item& item, const Attempt& attempt, JobView job);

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
