#pragma once

// Writes a job's results and verdict, however the job ends. These functions need only the job directory, so they also
// work after the supervisor is gone.

#include "srtctl/bundle/manifest.hpp"
#include "srtctl/plan/plan.hpp"
#include "srtctl/record/job_directory.hpp"
#include "srtctl/results/read.hpp"

namespace srtctl::job {

/// Completes `verdict` with the job's facts and points, and masks its secrets. The verdict becomes a failure if a
/// benchmark or a point has failed.
record::Verdict conclude(record::Verdict verdict, const plan::Plan& plan, const record::JobDirectory& job,
                         results::Results& results);

/// Writes the verdict first, and then the rollups, the report and the copies in `logs/`. If one of them fails, the
/// others are still written.
Result<> write_results(const record::Verdict& verdict, const plan::Plan& plan, const record::JobDirectory& job,
                       const results::Results& results);

Result<bundle::Manifest> write_bundle(const plan::Plan& plan, const record::JobDirectory& job, const Path& file);

/// Reads the plan with its secrets if this user may, and otherwise the masked plan.
Result<plan::Plan> read_job_plan(const record::JobDirectory& job);

/// Works out how a job that left no verdict has ended. The result has no points, and nothing is written.
record::Verdict presumed_verdict(const plan::Plan& plan, const record::JobDirectory& job, std::string_view slurm_state);

/// The verdict of a job that has ended. If its supervisor left none, every finished point is recovered and the results
/// are written now. `slurm_state` may be empty.
Result<record::Verdict> recover(const record::JobDirectory& job, std::string_view slurm_state);

}  // namespace srtctl::job
