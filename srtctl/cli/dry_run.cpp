#include "srtctl/base/terminal.hpp"
#include "srtctl/cli/recipe_input.hpp"
#include "srtctl/compile/description.hpp"
#include "srtctl/job/secret_mask.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_dry_run(const Arguments& arguments) {
  const CompiledRecipes compiled = TRY(compile_recipes(arguments));
  const auto jobs = compiled.jobs();
  std::optional<double> gpu_hours = 0;
  for (const CompiledRecipes::Job& planned : jobs) {
    const plan::Plan& plan = *planned.variant.plan;
    print(compile::describe_plan(job::SecretMask(plan).apply(plan), uses_colour(stdout)));
    const auto own = compile::most_gpu_hours(plan);
    gpu_hours = gpu_hours && own ? std::optional(*gpu_hours + *own) : std::nullopt;
  }
  if (jobs.size() > 1) {
    print(fmt::format("{} jobs{}\n", jobs.size(),
                      gpu_hours ? fmt::format(", at most {:.1f} GPU-hours in all", *gpu_hours) : ""));
  }
  return compiled.has_errors ? kFailure : kSuccess;
}

Command dry_run_command() {
  return {.name = "dry-run",
          .group = Group::recipes,
          .summary = "Show what a recipe would launch, and submit nothing",
          .details =
              "For each variant: nodes, GPUs and ports, the batch script, generated files, and each step's srun line "
              "and script. What only Slurm can say stands in brackets: ⟦job⟧, ⟦node0⟧, ⟦ip0⟧. `plan` gives JSON.",
          .examples = {"srtctl dry-run -f recipes/examples/sglang-dynamo-disagg.yaml"},
          .options = recipe_options(),
          .run = run_dry_run};
}

const Registration kDryRunCommand{dry_run_command};

}  // namespace
}  // namespace srtctl::cli
