#include "srtctl/cli/launch_input.hpp"
#include "srtctl/cli/submission.hpp"

namespace srtctl::cli {
namespace {

Result<int> apply_recipes(const Arguments& arguments) {
  if (arguments.has("TARGET") && (arguments.has("--file") || !arguments.has("--resume"))) {
    return fail("`apply` does not expect `{}`", arguments.text("TARGET"))
        .help("name a recipe with -f, or a sweep after --resume")
        .as_usage();
  }
  if (!arguments.has("--file")) {
    return arguments.has("--resume") ? resume_sweep(arguments) : fail("`apply` needs -f, --file RECIPE").as_usage();
  }
  const CompiledRecipes recipes =
      TRY(compile_recipes(arguments, {.launching = true, .simulated = arguments.has("--simulate")}));
  return submit_jobs(arguments, recipes.settings, TRY(freeze_jobs(arguments, recipes)), source_of_recipes(arguments));
}

Command apply_command() {
  std::vector<Option> options = recipe_options(submission_options());
  for (Option& option : options) option.required = false;
  options.push_back(
      {.names = "TARGET", .help = "With --resume and no -f: the sweep, by its id or folder. Without it, the latest"});
  return {
      .name = "apply",
      .group = Group::jobs,
      .summary = "Submit a recipe, its variants or a folder of recipes to Slurm",
      .details =
          "Everything is compiled and frozen before anything is submitted. The sweep then runs without this command.",
      .examples = {"srtctl apply -f my-recipe.yaml --simulate --wait",
                   "srtctl apply -f recipes/ --canary --max-in-flight 4", "srtctl apply -f recipes/ --resume"},
      .options = std::move(options),
      .run = [](const Arguments& arguments) { return with_json_error(arguments, apply_recipes(arguments)); }};
}

const Registration kApplyCommand{apply_command};

}  // namespace
}  // namespace srtctl::cli
