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

/// On a terminal, more jobs than this would scroll out of sight.
constexpr std::size_t kMostJobsInFull = 2;

/// A line for each recipe, with the job that it would run in.
std::string summary_table(const std::vector<sweep::PackedJob>& jobs, job::Sharing sharing) {
  std::vector<Words> rows;
  for (int number = 0; const std::vector<std::size_t>& company : job::companies_of(servers_of(jobs), sharing)) {
    ++number;
    for (const std::size_t position : company) {
      const plan::Plan plan = jobs[position].unpack().plan;
      Words work;
      for (const plan::Benchmark& benchmark : plan.benchmarks)
        work.emplace_back(trim(benchmark.type + " " + join_numbers(benchmark.concurrencies, ",")));
      rows.push_back({std::to_string(number), plan.name, std::to_string(plan.nodes),
                      std::to_string(plan.gpus().allocated),
                      plan.time_limit_s > Seconds(0) ? format_duration(plan.time_limit_s) : "none", join(work, "; ")});
    }
  }
  return format_table({"job", "recipe", "nodes", "GPUs", "time limit", "benchmarks"}, rows);
}

Result<int> run_dry_run(const Arguments& arguments) {
  // `--resume` must compile as `apply` does, because a sweep recognises its items by the plans that were made for
  // launching.
  const bool resumes = arguments.has("--resume");
  const bool as_json = arguments.has("--json");
  const bool wants_summary = !as_json && arguments.has("--summary");
  PackedRecipes recipes =
      TRY(pack_recipes(arguments, {.launching = resumes}, {.spares_a_lone_job = !resumes && !wants_summary}));
  std::vector<sweep::PackedJob>& jobs = recipes.jobs;
  // A dry run names the files of the image cache, but neither imports nor checks any image.
  if (recipes.settings.cluster.image_cache) recipes.settings.cluster.image_cache->import = "unchecked";
  TRY(sweep::use_cached_images(recipes.settings, jobs));
  if (recipes.lone_job) TRY(sweep::use_cached_images(recipes.settings, recipes.lone_job->plan));
  const auto show = [&](plan::Plan plan) {
    if (const job::SecretMask mask(plan); !mask.is_empty()) plan = mask.apply(plan);
    print(as_json ? dump_json(dry_run_summary(plan)) + "\n" : compile::describe_plan(plan, uses_colour(stdout)));
  };
  if (resumes) {
    for (const std::string& why : TRY(sweep::narrow_as_a_resume_would(jobs, source_of_recipes(arguments))))
      print(why + ", and would not be submitted\n", stderr);
  }
  const bool is_long = jobs.size() > kMostJobsInFull && is_terminal(stdout) && !arguments.has("--full");
  const bool is_summary = wants_summary || (is_long && !as_json);
  if (recipes.lone_job) show(std::move(recipes.lone_job->plan));
  if (is_summary) print(summary_table(jobs, sharing_of(arguments)));
  for (const sweep::PackedJob& packed : is_summary ? std::span<sweep::PackedJob>() : jobs) show(packed.unpack().plan);
  if (!as_json && jobs.size() > (is_summary ? 0U : 1U)) print(sweep::describe_cost(jobs, sharing_of(arguments)) + "\n");
  return recipes.has_errors ? kFailure : kSuccess;
}

const Registration kDryRunCommand{
    {.name = "dry-run",
     .group = Group::recipes,
     .summary = "Show what a recipe would launch, and submit nothing",
     .details =
         "For each variant, it prints the nodes, GPUs and ports, the batch script, the generated files, and each "
         "step's srun line and script. Values that are unknown until Slurm starts the job are shown in brackets: "
         "⟦job⟧, ⟦node0⟧, ⟦ip0⟧. `plan` prints the same as JSON.",
     .examples = {"srtctl dry-run -f recipes/examples/sglang-dynamo-disagg.yaml"},
     .options = recipe_options(
         {kSimulateOption,
          kShareOption,
          {.names = "--summary",
           .help = "Print one line for each recipe. On a terminal this is the default for more than two"},
          {.names = "--full", .help = "Print every job in full, also on a terminal"},
          {.names = "--resume", .help = "Show only what `apply --resume` would submit"},
          {.names = "--json", .help = "Print one line of JSON for each job, with its size, cost and batch script"}}),
     .run = run_dry_run}};

}  // namespace
}  // namespace srtctl::cli
