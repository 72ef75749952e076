#pragma once

#include "srtctl/record/job_directory.hpp"
#include "srtctl/record/verdict.hpp"

namespace srtctl::job {

enum class Venue { slurm, this_machine };

/// Executes the plan that is frozen in `job`, and writes the verdict and the bundle however that ends. Fails only if
/// the job cannot even begin.
Result<record::Verdict> supervise(const record::JobDirectory& job, Venue venue);

}  // namespace srtctl::job
