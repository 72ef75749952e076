#pragma once

#include "srtctl/record/job_directory.hpp"
#include "srtctl/record/verdict.hpp"

namespace srtctl::job {

/// How a job that was ended from outside is reported.
struct Interruption {
  record::Status status = record::Status::cancelled;
  record::Cause cause;
};

/// `slurm_state` is one of Slurm's job states: CANCELLED, TIMEOUT, PREEMPTED, NODE_FAIL, OUT_OF_MEMORY. Any other state
/// means that the supervisor died.
Interruption interruption_for(std::string_view slurm_state);

/// The job state that Slurm's closing line in the job's log implies. Empty if Slurm has written no such line.
std::string slurm_state_in_log(const record::JobDirectory& job, const std::string& job_id);

}  // namespace srtctl::job
