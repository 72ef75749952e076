#pragma once

// From compiled recipes to jobs that are frozen, checked and ready to be submitted or run.

#include "srtctl/sweep/packed_job.hpp"

namespace srtctl::sweep {

/// What the user has asked for beside the recipes.
struct LaunchChoice {
  bool simulate = false;
  Words tags;
  Words edits;  // As they were typed.
};

/// The variant must have a plan.
job::Frozen freeze_job(const compile::Compilation& file, const compile::Variant& variant, const LaunchChoice& choice);

/// Fails if a fault that a simulated job is to play has no target in it.
Result<> check_simulated_faults(const std::vector<job::Frozen>& jobs);

/// Each path that was missing when the jobs were packed, once.
std::vector<Error> missing_paths(const std::vector<PackedJob>& jobs);

/// Fails if the jobs could not start from here. With `ask_srun`, also if Slurm lacks a plugin that they need.
Result<> check_submittable(const std::vector<PackedJob>& jobs, bool ask_srun);

/// Imports the images that the cluster's cache lacks, and makes the jobs use its files.
Result<> use_cached_images(const compile::Settings& settings, std::vector<job::Frozen>& jobs);
Result<> use_cached_images(const compile::Settings& settings, std::vector<PackedJob>& jobs);
/// Makes them use those files, and neither imports nor checks any.
Result<> name_cached_images(compile::Settings settings, std::vector<job::Frozen>& jobs);

}  // namespace srtctl::sweep
