#include "srtctl/base/environment.hpp"
#include "srtctl/cli/following.hpp"
#include "srtctl/cli/launch_input.hpp"
#include "srtctl/cli/submission.hpp"
#include "srtctl/compile/allocation.hpp"
#include "srtctl/job/finish.hpp"
#include "srtctl/job/in_allocation.hpp"

namespace srtctl::cli {
namespace {

/// Nothing if the option was not given.
Result<std::optional<Seconds>> read_time(const Arguments& arguments, std::string_view option) {
  if (!arguments.has(option)) return std::nullopt;
  const std::string text = arguments.text(option);
  for (const auto& [unit, seconds] : {std::pair{'s', 1.0}, {'m', 60.0}, {'h', 3600.0}}) {
    const auto count = text.ends_with(unit) ? parse_number(text.substr(0, text.size() - 1)) : std::nullopt;
    if (count >= 0 && count <= 1e6) return Seconds(*count * seconds);
  }
  // sbatch's words for "no limit" also parse as 0. Refuse them, because 0 would mean the opposite: no hold at all.
  const auto time = compile::parse_time_limit(text);
  if (time && *time < Seconds(1e9) && (*time > Seconds(0) || text.starts_with('0'))) return time;
  return fail("{} takes a time such as 90s, 30m, 2h or 1:30:00, and not `{}`", option, printable(text)).as_usage();
}

Result<int> run_here(const Arguments& arguments, const compile::Settings& settings,
                     std::vector<sweep::PackedJob> jobs) {
  if (environment_variable("SLURM_JOB_ID").empty())
    return fail("--here needs an allocation").help("get one with `salloc`, or leave --here out").as_usage();
  TRY(arguments.refuse({"--resume", "--export", "--canary", "--retries", "--max-in-flight"},
                       "--here makes no sweep, so it cannot be used with {}"));
  TRY(require_one_job("--here", jobs));
  TRY(check_paths(jobs));
  TRY(sweep::check_submittable(jobs, !arguments.has("--no-preflight")));
  TRY(sweep::use_cached_images(settings, jobs));
  const record::JobDirectory directory = TRY(job::run_in_allocation(jobs.front().unpack()));
  const record::Verdict verdict = TRY(job::recover(directory, ""));
  print_verdict({.id = directory.root.filename(), .directory = directory, .verdict = verdict}, arguments.has("--json"));
  return verdict.status == record::Status::completed ? kSuccess : kFailure;
}

Result<int> apply_recipes(const Arguments& arguments) {
  if (arguments.has("TARGET") && (arguments.has("--file") || !arguments.has("--resume"))) {
    return fail("`apply` does not expect `{}`", arguments.text("TARGET"))
        .help("name a recipe with -f, or a sweep after --resume")
        .as_usage();
  }
  if (!arguments.has("--file")) {
    TRY(arguments.refuse({"--here", "--hold-on-failure", "--idle-timeout"}, "{} needs -f, --file RECIPE"));
    return arguments.has("--resume") ? resume_sweep(arguments) : fail("`apply` needs -f, --file RECIPE").as_usage();
  }
  const auto hold = TRY(read_time(arguments, "--hold-on-failure"));
  const auto idle = TRY(read_time(arguments, "--idle-timeout"));
  if (idle && !arguments.has("--serve-only")) return fail("--idle-timeout needs --serve-only").as_usage();
  const auto set_waiting_times = [&](plan::Plan& plan) {
    plan.hold_on_failure_s = hold.value_or(Seconds(0));
    if (plan.only_serves()) plan.idle_timeout_s = idle.value_or(std::chrono::hours(1));
  };
  PackedRecipes recipes =
      TRY(pack_recipes(arguments, {.launching = true}, {path_check_of(arguments), set_waiting_times}));
  if (arguments.has("--here")) return run_here(arguments, recipes.settings, std::move(recipes.jobs));
  if (const std::string allocation = environment_variable("SLURM_JOB_ID"); !allocation.empty())
    print_warning("you are in allocation {}, and this queues another job; --here runs it in this one", allocation);
  return submit_jobs(arguments, recipes.settings, std::move(recipes.jobs), source_of_recipes(arguments));
}

const Registration kApplyCommand{
    {.name = "apply",
     .group = Group::jobs,
     .summary = "Submit a recipe, its variants or a folder of recipes to Slurm",
     .details = "Every recipe is compiled and checked before any job is submitted. The jobs form a sweep, which keeps "
                "its own copy of the recipes and goes on after this command returns.",
     .examples = {"srtctl apply -f my-recipe.yaml --simulate --wait",
                  "srtctl apply -f recipes/ --canary --max-in-flight 4", "srtctl apply -f recipes/ --resume"},
     // `-f` is optional here, because --resume needs no recipe.
     .options = joined(
         {recipe_options(submission_options(), kRecipeOption),
          {{.names = "--here", .help = "Run in the allocation that salloc has given you, and wait"},
           {.names = "--hold-on-failure",
            .value = "TIME",
            .help = "If a job fails, keep its nodes for this long, such as 30m, so that you can use `srtctl exec`"},
           {.names = "--idle-timeout",
            .value = "TIME",
            .help = "End a --serve-only job once it has been idle for this long; 0 means never [default: 1h]"},
           {.names = "TARGET",
            .help =
                "The sweep to resume if there is no -f, by its id or its folder. The default is the latest sweep"}}}),
     .run = [](const Arguments& arguments) { return with_json_error(arguments, apply_recipes(arguments)); }}};

}  // namespace
}  // namespace srtctl::cli
