#include "srtctl/base/terminal.hpp"
#include "srtctl/cli/launch_input.hpp"
#include "srtctl/compile/description.hpp"
#include "srtctl/job/secret_mask.hpp"
#include "srtctl/launch/slurm_commands.hpp"
#include "srtctl/sweep/begin.hpp"

namespace srtctl::cli {
namespace {

Json dry_run_summary(const plan::Plan& plan) {
  return Json::Object{{"name", plan.name},
                      {"variant", plan.variant},
                      {"nodes", plan.nodes},
                      {"gpus", plan.gpus().allocated},
                      {"max_gpu_hours", plan.most_gpu_hours()},
                      {"batch_script", launch::batch_script(plan)}};
}

Result<int> run_dry_run(const Arguments& arguments) {
  // A sweep knows its items by the plans that were made for launching.
  const bool resumes = arguments.has("--resume");
  const CompiledRecipes compiled =
      TRY(compile_recipes(arguments, {.launching = resumes, .simulated = arguments.has("--simulate")}));
  std::vector<job::Frozen> jobs;
  for (const auto& [file, variant] : compiled.jobs())
    jobs.push_back(job::freeze(file, variant, arguments.has("--simulate")));
  TRY(sweep::name_cached_images(compiled.settings, jobs));
  if (resumes) {
    for (const std::string& why : TRY(sweep::narrow_as_a_resume_would(jobs, source_of_recipes(arguments))))
      print(why + ", and would not be submitted\n", stderr);
  }
  const bool as_json = arguments.has("--json");
  std::optional<double> gpu_hours = 0;
  for (const job::Frozen& frozen : jobs) {
    const plan::Plan plan = job::SecretMask(frozen.plan).apply(frozen.plan);
    print(as_json ? dump_json(dry_run_summary(plan)) + "\n" : compile::describe_plan(plan, uses_colour(stdout)));
    const auto own = plan.most_gpu_hours();
    gpu_hours = gpu_hours && own ? std::optional(*gpu_hours + *own) : std::nullopt;
  }
  if (jobs.size() > 1 && !as_json) {
    print(fmt::format("{} jobs{}\n", jobs.size(),
                      gpu_hours ? fmt::format(", at most {:.1f} GPU-hours in all", *gpu_hours) : ""));
  }
  return compiled.has_errors ? kFailure : kSuccess;
}

Command dry_run_command() {
  return {
      .name = "dry-run",
      .group = Group::recipes,
      .summary = "Show what a recipe would launch, and submit nothing",
      .details =
          "For each variant: nodes, GPUs and ports, the batch script, generated files, and each step's srun line "
          "and script. What only Slurm can say stands in brackets: ⟦job⟧, ⟦node0⟧, ⟦ip0⟧. `plan` gives all as JSON.",
      .examples = {"srtctl dry-run -f recipes/examples/sglang-dynamo-disagg.yaml"},
      .options = recipe_options(
          {simulate_option(),
           {.names = "--resume", .help = "Show only what `apply --resume` would submit"},
           {.names = "--json", .help = "Print only each job's size, cost and batch script, a line each"}}),
      .run = run_dry_run};
}

const Registration kDryRunCommand{dry_run_command};

}  // namespace
}  // namespace srtctl::cli
