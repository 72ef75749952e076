#pragma once

// What the commands that start jobs share: from their options to jobs that are frozen and checked.

#include "srtctl/cli/recipe_input.hpp"
#include "srtctl/job/freeze.hpp"

namespace srtctl::cli {

Option simulate_option();
Option no_preflight_option();

/// Every variant that can run, with the edits and tags of the command line noted.
Result<std::vector<job::Frozen>> freeze_jobs(const Arguments& arguments, const CompiledRecipes& recipes);

/// Imports the images that the cluster's cache lacks, and makes the jobs use its files.
Result<> use_cached_images(const compile::Settings& settings, std::vector<job::Frozen>& jobs);

/// Prints each path that the jobs need and that is missing, once. Passes under `--no-preflight`.
Result<> check_paths(const Arguments& arguments, const std::vector<job::Frozen>& jobs);

/// Fails if the jobs need pyxis or PMIx, and this Slurm lacks it. Passes under `--no-preflight`.
Result<> check_plugins(const Arguments& arguments, const std::vector<job::Frozen>& jobs);

}  // namespace srtctl::cli
