#pragma once

#include "srtctl/record/job_directory.hpp"

namespace srtctl::sim {

/// Simulates this node's task of a step, until the task ends or gets SIGTERM. Returns the task's exit status.
Result<int> play_step(const record::JobDirectory& job, std::string_view step_name);

}  // namespace srtctl::sim
