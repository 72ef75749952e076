#pragma once

// What is written on every way out of a job. All of it works from the job directory, so it can be done afterwards too.

#include "srtctl/bundle/manifest.hpp"
#include "srtctl/plan/plan.hpp"
#include "srtctl/record/job_directory.hpp"
#include "srtctl/results/read.hpp"

namespace srtctl::job {

/// Adds the job's facts and its points to `verdict`, fails it if a benchmark or a point has failed, and masks its
/// secrets.
record::Verdict conclude(record::Verdict verdict, const plan::Plan& plan, const record::JobDirectory& job,
                         results::Results& results);

/// Writes the verdict first, then the rollups, the report and the copies in `logs/`. Goes on after a failure.
Result<> write_results(const record::Verdict& verdict, const plan::Plan& plan, const record::JobDirectory& job,
                       const results::Results& results);

Result<bundle::Manifest> write_bundle(const plan::Plan& plan, const record::JobDirectory& job, const Path& file);

/// The plan with its secrets where this user may read them, else the masked one.
Result<plan::Plan> read_job_plan(const record::JobDirectory& job);

/// How a job that left no verdict has ended, without its points. Nothing is written.
record::Verdict presumed_verdict(const plan::Plan& plan, const record::JobDirectory& job, std::string_view slurm_state);

/// The verdict of a job that has ended. If its supervisor left none, every finished point is recovered and the results
/// are written now. `slurm_state` may be empty.
Result<record::Verdict> recover(const record::JobDirectory& job, std::string_view slurm_state);

}  // namespace srtctl::job
