#include "srtctl/job/interruption.hpp"

#include "srtctl/job/signatures.hpp"

namespace srtctl::job {

Interruption interruption_for(std::string_view slurm_state) {
  using enum record::Status;
  using enum record::Retry;
  if (slurm_state.starts_with("CANCELLED"))
    return {cancelled, {.kind = record::Fault::cancelled, .summary = "the job was cancelled"}};
  if (slurm_state == "TIMEOUT" || slurm_state == "DEADLINE") {
    return {timeout,
            {.kind = record::Fault::time_limit,
             .summary = "the job reached its time limit",
             .help = "raise `slurm.time_limit`"}};
  }
  if (slurm_state == "PREEMPTED")
    return {cancelled, {.kind = record::Fault::preempted, .summary = "Slurm preempted the job", .retry = as_is}};
  if (slurm_state == "NODE_FAIL" || slurm_state == "BOOT_FAIL") {
    return {failed, {.kind = record::Fault::node_lost, .summary = "one of the job's nodes failed", .retry = elsewhere}};
  }
  if (slurm_state == "OUT_OF_MEMORY") {
    return {failed,
            {.kind = record::Fault::host_out_of_memory,
             .summary = "the job was killed for lack of host memory",
             .help = std::string(kMoreHostMemory)}};
  }
  const std::string state = slurm_state.empty() ? "" : fmt::format("; Slurm says {}", slurm_state);
  return {failed,
          {.kind = record::Fault::supervisor_lost,
           .summary = "the job ended without finishing its records" + state,
           .retry = as_is}};
}

std::string slurm_state_in_log(const record::JobDirectory& job, const std::string& job_id) {
  const std::string text = read_tail(job.job_log(job_id), kMebibyte / 16);
  for (const std::string_view line : split_lines(text)) {
    const bool supervisor_was_killed = contains(line, "kill event") && contains(line, fmt::format("={}.batch", job_id));
    if (supervisor_was_killed || contains(line, fmt::format("Job {} exceeded memory limit", job_id)))
      return "OUT_OF_MEMORY";
    if (!contains(line, "*** JOB " + job_id + " ")) continue;
    if (contains(line, "TIME LIMIT")) return "TIMEOUT";
    if (contains(line, "PREEMPTION")) return "PREEMPTED";
    return contains(line, "NODE FAILURE") ? "NODE_FAIL" : "CANCELLED";
  }
  return "";
}

}  // namespace srtctl::job
