#pragma once

// Turns compiled recipes into jobs that are frozen, checked and ready to be submitted or run.

#include "srtctl/compile/compile.hpp"
#include "srtctl/sweep/packed_job.hpp"

namespace srtctl::sweep {

/// What the user has asked for beside the recipes.
struct LaunchChoice {
  bool simulate = false;
  Words tags;
  Words edits;  // The edits as the user typed them.
};

/// `plan` is the variant's. A caller that has no more use for it moves it here.
job::Frozen freeze_job(const compile::Compilation& file, const compile::Variant& variant, plan::Plan plan,
                       const LaunchChoice& choice);

/// Fails if SRTCTL_SIM names a target that the simulated job does not have.
Result<> check_simulated_faults(const std::vector<PackedJob>& jobs);

/// Each path that was missing when the jobs were packed, once.
std::vector<Error> missing_paths(const std::vector<PackedJob>& jobs);

/// Fails if the jobs could not start from here. With `ask_srun`, also if Slurm lacks a plugin that they need.
Result<> check_submittable(const std::vector<PackedJob>& jobs, bool ask_srun);

/// Imports the images that the cluster's cache lacks, and makes the jobs use its files.
Result<> use_cached_images(const compile::Settings& settings, std::vector<PackedJob>& jobs);
Result<> use_cached_images(const compile::Settings& settings, plan::Plan& plan);

}  // namespace srtctl::sweep
