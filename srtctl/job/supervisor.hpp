#pragma once

// job/ executes one plan. The supervisor is the program that a job's batch script starts. It checks the nodes, starts
// each step when the steps that it needs are ready, runs the benchmarks, and stops everything in order. It then
// explains any failure from the logs, and writes the verdict and the bundle. It is one thread on one event loop, and it
// knows no engine by name.

#include "srtctl/record/job_directory.hpp"
#include "srtctl/record/verdict.hpp"

namespace srtctl::job {

enum class Venue { slurm, this_machine };

/// Executes the plan that is frozen in `job`. It writes the verdict and the bundle however the job ends, and fails only
/// if the job cannot even begin.
Result<record::Verdict> supervise(const record::JobDirectory& job, Venue venue);

}  // namespace srtctl::job
