#include "srtctl/base/terminal.hpp"
#include "srtctl/cli/recipe_input.hpp"
#include "srtctl/compile/description.hpp"
#include "srtctl/job/secret_mask.hpp"
#include "srtctl/launch/slurm_commands.hpp"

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
  const CompiledRecipes compiled = TRY(compile_recipes(arguments));
  const auto jobs = compiled.jobs();
  const bool as_json = arguments.has("--json");
  std::optional<double> gpu_hours = 0;
  for (const CompiledRecipes::Job& planned : jobs) {
    const plan::Plan plan = job::SecretMask(*planned.variant.plan).apply(*planned.variant.plan);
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
          {{.names = "--json", .help = "Print only each job's size, cost and batch script, a line each"}}),
      .run = run_dry_run};
}

const Registration kDryRunCommand{dry_run_command};

}  // namespace
}  // namespace srtctl::cli
