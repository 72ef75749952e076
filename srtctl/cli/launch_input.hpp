#pragma once

// What the commands that start jobs share. These functions turn the commands' options into jobs that are frozen and
// checked.

#include "srtctl/cli/recipe_input.hpp"
#include "srtctl/job/sharing.hpp"
#include "srtctl/sweep/launching.hpp"

namespace srtctl::cli {

constexpr Option kSimulateOption{.names = "--mock,--simulate",
                                 .help = "Rehearse with simulated engines and sensors: no GPU, image or weights"};
constexpr Option kNoPreflightOption{
    .names = "--no-preflight",
    .help =
        "Do not check the model, images, mounts and srun's plugins on this machine. The compute nodes still "
        "check the paths"};
constexpr Option kShareOption = choice_option(
    "--share", "WHICH",
    "Which benchmarks may share one job if their recipes have the same server. The default, `usual`, allows "
    "fixed-length benchmarks and evals. `all` also allows agentic and custom benchmarks",
    "usual all none");
/// Nothing if `--share` was not given.
std::optional<job::Sharing> read_sharing(const Arguments& arguments);
inline job::Sharing sharing_of(const Arguments& arguments) {
  return read_sharing(arguments).value_or(job::Sharing::usual);
}

sweep::LaunchChoice read_launch_choice(const Arguments& arguments);

struct Packing {
  sweep::PathCheck paths = sweep::PathCheck::skip;
  std::function<void(plan::Plan&)> adjust;  // Changes each plan before it is packed, on any thread.
  bool spares_a_lone_job = false;           // Packing would double the time that it takes to show a single job.
};

struct PackedRecipes {
  compile::Settings settings;
  std::vector<sweep::PackedJob> jobs;
  std::optional<job::Frozen> lone_job;  // Set in place of `jobs`, if it was spared.
  bool has_errors = false;
};

/// Compiles what `recipe_options` name. Each variant that can run is frozen, with the edits and tags of the command
/// line, and packed at once, so that thousands of variants fit in memory.
Result<PackedRecipes> pack_recipes(const Arguments& arguments, RecipeUse use, const Packing& packing = {});

Result<> require_one_job(std::string_view what, const std::vector<sweep::PackedJob>& jobs);

/// Paths are checked unless `--no-preflight` was given.
sweep::PathCheck path_check_of(const Arguments& arguments);

/// Prints each path that the jobs need and that is missing, once.
Result<> check_paths(const std::vector<sweep::PackedJob>& jobs);

/// Identifies what `-f` names. `--resume` finds its sweep by this text.
std::string source_of_recipes(const Arguments& arguments);

}  // namespace srtctl::cli
