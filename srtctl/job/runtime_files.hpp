#pragma once

#include "srtctl/plan/plan.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::job {

/// Writes the scripts and counter files that are built into the program to the job's `runtime/`, and makes sure that
/// what `plan` mounts of `ROOT/configs` is there. An exporter that names one of our counter files under `/configs`,
/// where the user has none, is given ours.
Result<> provide_runtime_files(plan::Plan& plan, const record::JobDirectory& job);

/// Replaces the job's plan: the one that it runs from, and `plan.json`, in which secrets are masked.
Result<> store_plan(const plan::Plan& plan, const record::JobDirectory& job);

/// Writes the files that the resolved plan generates, and the folders that its logs go to.
Result<> write_generated_files(const plan::Plan& plan, const record::JobDirectory& job);

}  // namespace srtctl::job
