#pragma once

// What the commands that submit share. These functions turn frozen jobs into a sweep in Slurm's queue.

#include "srtctl/cli/command.hpp"
#include "srtctl/sweep/packed_job.hpp"

namespace srtctl::cli {

/// Waiting, resuming, the sweep's policy, `--tags`, `--simulate`, `--no-preflight` and `--json`.
std::vector<Option> submission_options();

/// Checks `jobs`, shows their cost, asks the user for confirmation if needed, and imports their images.
Result<> prepare_to_submit(const Arguments& arguments, const compile::Settings& settings,
                           std::vector<sweep::PackedJob>& jobs);

/// Prepares `jobs`, submits them, and waits if that was asked for. `source` names what the jobs were made from. It must
/// be the same each time, so that `--resume` finds their sweep. Returns the exit status.
Result<int> submit_jobs(const Arguments& arguments, const compile::Settings& settings,
                        std::vector<sweep::PackedJob> jobs, const std::string& source);

/// Resumes the sweep that TARGET names, from its frozen plans.
Result<int> resume_sweep(const Arguments& arguments);

/// Under `--json`, prints a failure as the line that scripts expect. Passes `status` on.
Result<int> with_json_error(const Arguments& arguments, Result<int> status);

}  // namespace srtctl::cli
