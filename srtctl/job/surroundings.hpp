#pragma once

// What a job's events and logs say about its nodes: which other jobs and processes were there, and whether the teardown
// finished.

#include "srtctl/record/events.hpp"
#include "srtctl/results/read.hpp"

namespace srtctl::job {

/// Adds a note to each point about the other jobs that were on its nodes while it was measured.
void note_other_jobs(const plan::Plan& plan, const std::vector<record::Event>& events,
                     std::vector<results::Point>& points);

/// If a process outside the job could have answered requests, makes every figure invalid and returns the cause.
std::optional<record::Cause> reject_foreign_figures(const std::vector<record::Event>& events,
                                                    results::Results& results);

/// A warning for each teardown step that is not known to have run to its end on all its nodes.
Words unfinished_teardowns(const plan::Plan& plan, const std::vector<record::Event>& events,
                           const record::JobDirectory& job);

}  // namespace srtctl::job
