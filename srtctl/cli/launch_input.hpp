#pragma once

// What the commands that start jobs share: from their options to jobs that are frozen and checked.

#include "srtctl/cli/recipe_input.hpp"
#include "srtctl/job/sharing.hpp"
#include "srtctl/sweep/launching.hpp"

namespace srtctl::cli {

Option simulate_option();
Option no_preflight_option();
Option share_option();
/// Nothing if `--share` was not given.
std::optional<job::Sharing> read_sharing(const Arguments& arguments);
inline job::Sharing sharing_of(const Arguments& arguments) {
  return read_sharing(arguments).value_or(job::Sharing::usual);
}

/// Every variant that can run, with the edits and tags of the command line noted.
Result<std::vector<job::Frozen>> freeze_jobs(const Arguments& arguments, const CompiledRecipes& recipes);

/// Prints each path that the jobs need and that is missing, once. Passes under `--no-preflight`.
Result<> check_paths(const Arguments& arguments, const std::vector<job::Frozen>& jobs);

/// What `-f` names, by which `--resume` finds its sweep.
std::string source_of_recipes(const Arguments& arguments);

}  // namespace srtctl::cli
