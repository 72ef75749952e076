#pragma once

// Summaries of a sweep, for people and for programs.

#include "srtctl/sweep/progress.hpp"

namespace srtctl::sweep {

/// A table with one row for each item: its latest job, that job's state, and its points.
std::string status_table(const Progress& progress, std::size_t most_rows = SIZE_MAX);
/// "sweep X: 3 completed, 2 running, 19 pending", and why it has stopped if it has.
std::string status_line(const Folder& folder, const Progress& progress);

/// Expected against delivered points, why any are missing, and where the GPU-hours went.
std::string final_account(const Folder& folder, const Progress& progress);

Json to_json(const Folder& folder, const Progress& progress);
Json to_json(const JobView& job);

}  // namespace srtctl::sweep
