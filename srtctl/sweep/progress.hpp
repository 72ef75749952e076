#pragma once

// Where a sweep stands, and what follows from that. Nothing here acts.

#include "srtctl/sweep/job_view.hpp"
#include "srtctl/sweep/state.hpp"

namespace srtctl::sweep {

struct ItemProgress {
  std::vector<JobView> jobs;  // One for each attempt.

  /// The benchmarks that are still to be run, each with the points that no job has delivered. A point counts as
  /// delivered only if it can be published.
  std::vector<Wanted> missing(const Item& item) const;
  bool is_done(const Item& item) const;
  /// Whether a job of it is still to give a verdict.
  bool is_under_way() const { return !jobs.empty() && jobs.back().active && !jobs.back().verdict; }
  const record::Cause* last_cause() const;
};

struct Progress {
  State state;
  std::vector<ItemProgress> items;  // One for each of the state's.

  bool any_active() const;
  /// Whether the item needs a job, or another one, in this round.
  bool wants_job(std::size_t index) const;
  bool is_over() const;
  bool succeeded() const;
};

Progress view_sweep(const Folder& folder, State state, const launch::Queue& queue);

/// The nodes that failures have been laid on.
Words faulty_nodes(const Progress& progress);

/// Why the sweep should stop: its canary has failed for good, or its jobs keep failing alike. Empty if it should not.
std::string reason_to_halt(const Progress& progress);

}  // namespace srtctl::sweep
