#pragma once

#include "srtctl/plan/plan.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::job {

/// Writes the scripts and counter files that are built into the program to the job's `runtime/`. Also makes sure that
/// the parts of the root folder's `configs` that `plan` mounts exist. If an exporter names one of srtctl's counter
/// files under `/configs` and the user has no such file, the exporter gets srtctl's file.
Result<> provide_runtime_files(plan::Plan& plan, const record::JobDirectory& job);

/// Replaces both stored copies of the job's plan: the one that the job runs from, and `plan.json`, in which secrets are
/// masked.
Result<> store_plan(const plan::Plan& plan, const record::JobDirectory& job);

/// Writes the files that the resolved plan generates, and the folders that its logs go to.
Result<> write_generated_files(const plan::Plan& plan, const record::JobDirectory& job);

}  // namespace srtctl::job
