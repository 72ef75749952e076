#pragma once

#include "srtctl/record/job_directory.hpp"
#include "srtctl/record/verdict.hpp"

namespace srtctl::job {

/// How a job that was ended from outside is reported.
struct Interruption {
  record::Status status = record::Status::cancelled;
  record::Cause cause;
};

/// For one of Slurm's job states: CANCELLED, TIMEOUT, PREEMPTED, NODE_FAIL, OUT_OF_MEMORY. Any other means that the
/// supervisor died.
Interruption interruption_for(std::string_view slurm_state);

/// The state that Slurm's last words in the job's log stand for; empty if it has written none.
std::string slurm_state_in_log(const record::JobDirectory& job, const std::string& job_id);

}  // namespace srtctl::job
