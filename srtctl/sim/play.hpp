#pragma once

#include "srtctl/record/job_directory.hpp"

namespace srtctl::sim {

/// Plays this node's task of a step in the job's resolved plan, until it is over or SIGTERM comes. Gives its exit
/// status.
Result<int> play_step(const record::JobDirectory& job, std::string_view step_name);

}  // namespace srtctl::sim
