#include "srtctl/job/preflight.hpp"

#include "srtctl/cli/launch_input.hpp"
#include "srtctl/launch/compute_program.hpp"
#include "srtctl/site/slurm_plugins.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_preflight(const Arguments& arguments) {
  const PackedRecipes recipes = TRY(pack_recipes(arguments, {.launching = true}));
  int status = kSuccess;
  for (const sweep::PackedJob& packed : recipes.jobs) {
    const plan::Plan plan = packed.unpack().plan;
    std::vector<Error> errors = job::missing_paths(plan);
    if (const auto program = launch::compute_program(plan.site); !program) errors.push_back(program.error());
    if (const auto output = job::check_output_folder(plan); !output) errors.push_back(output.error());
    if (const auto plugins = site::check_slurm_plugins(site::plugin_needs_of(plan)); !plugins)
      errors.push_back(plugins.error());
    if (!errors.empty()) status = kFailure;
    if (!arguments.has("--json")) {
      print(fmt::format("{}: {}\n", printable(plan.name), errors.empty() ? "ready" : "not ready"));
      std::ranges::for_each(errors, print_error);
      continue;
    }
    Json problems = Json::Array{};
    for (const Error& error : errors)
      problems.push_back(Json::Object{{"message", error.message}, {"help", error.help}});
    print_json(
        Json::Object{{"name", plan.name}, {"variant", plan.variant}, {"ok", errors.empty()}, {"errors", problems}});
  }
  return status;
}

const Registration kPreflightCommand{{.name = "preflight",
                                      .group = Group::recipes,
                                      .summary = "Check that a recipe's model, images and mounts exist",
                                      .details = "These are the checks that `apply` makes before it submits.",
                                      .examples = {"srtctl preflight -f my-recipe.yaml"},
                                      .options = recipe_options({kJsonOption}),
                                      .run = run_preflight}};

}  // namespace
}  // namespace srtctl::cli
