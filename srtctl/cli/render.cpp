#include "srtctl/base/shell.hpp"
#include "srtctl/cli/launch_input.hpp"
#include "srtctl/cli/output_file.hpp"
#include "srtctl/job/preflight.hpp"
#include "srtctl/launch/compute_program.hpp"
#include "srtctl/launch/slurm_commands.hpp"

namespace srtctl::cli {
namespace {

Json render_summary(const plan::Plan& plan, const Path& script) {
  const auto position_of = [&](const std::string& node) {
    const plan::Host* host = plan.find_host(node);
    return host ? Json(host - plan.hosts.data()) : Json();
  };
  const auto client = std::ranges::find(plan.steps, plan::Stage::measure, &plan::Step::stage);
  return Json::Object{
      {"schema_version", 1},
      {"name", plan.name},
      {"total_nodes", plan.nodes},
      {"heterogeneous", plan.sbatch.size() > 1},
      {"frontend_node_index", position_of(plan.health.node)},
      {"client_node_index", position_of(client == plan.steps.end() ? plan.health.node : client->nodes.front())},
      {"frontend_port", plan.health.port},
      {"served_model_name", plan.served_model},
      {"benchmark_type", plan.benchmarks.front().type},
      {"frontend_type", plan.health.frontend},
      {"simulated", plan.simulated},
      {"script", script.native()}};
}

Result<int> run_render(const Arguments& arguments) {
  PackedRecipes recipes = TRY(pack_recipes(arguments, {.launching = true}, {path_check_of(arguments)}));
  TRY(require_one_job("`render`", recipes.jobs));
  TRY(check_paths(recipes.jobs));
  TRY(sweep::use_cached_images(recipes.settings, recipes.jobs));
  const job::Frozen frozen = recipes.jobs.front().unpack();

  const record::JobDirectory folder{absolute_path(arguments.text("--to"))};
  const Path frozen_file = folder.runtime() / "job.json";
  // Slurm's output goes to the rendered folder. The job's directory is made only once the job runs, and Slurm does not
  // start a job whose output folder is missing.
  plan::Plan plan = frozen.plan;
  plan.sbatch.front()["output"] = launch::output_pattern(folder.root.native()) + "/slurm-%j.out";
  const std::string script =
      launch::batch_script(plan, shell_join({folder.program(), "supervise", "--rendered", frozen_file}));
  const job::SecretMask mask = job::mask_of(frozen);
  const TextMap copies = job::recipe_files(frozen, mask);
  TRY(check_replaceable(arguments, folder.batch_script(), script));
  for (const auto& [name, text] : copies) TRY(check_replaceable(arguments, folder.root / name, text));

  TRY(job::check_output_folder(frozen.plan));
  TRY(job::copy_program(TRY(launch::compute_program(frozen.plan.site)), folder.program()));
  TRY(write_file(frozen_file, dump_json(to_json(frozen)), 0600));
  for (const auto& [name, text] : copies) {
    // Do not overwrite the recipe itself, which may be in this folder.
    if (folder.root / name != frozen.recipe_path)
      TRY(write_file(folder.root / name, with_digest_line(text.ends_with('\n') ? text : text + "\n")));
  }
  TRY(write_file(folder.batch_script(), with_digest_line(script), mask.apply(script) == script ? 0777 : 0700));
  const Json summary = render_summary(plan, folder.batch_script());
  TRY(write_json_file(folder.root / "render.json", summary));
  print_outcome(arguments, summary, folder.batch_script().native() + "\n");
  return kSuccess;
}

const Registration kRenderCommand{
    {.name = "render",
     .group = Group::jobs,
     .summary = "Write a job's batch script, for a caller that runs sbatch itself",
     .details = "It prints the script's path. The folder must stay in place until the job has started.",
     .examples = {"sbatch \"$(srtctl render -f my-recipe.yaml --to rendered)\""},
     .options = recipe_options({{.names = "--to", .value = "DIR", .help = "The folder to write", .required = true},
                                kSimulateOption,
                                kNoPreflightOption,
                                kForceOption,
                                kJsonOption}),
     .run = run_render}};

}  // namespace
}  // namespace srtctl::cli
