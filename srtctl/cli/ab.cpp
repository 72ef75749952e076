#include "srtctl/cli/comparing.hpp"
#include "srtctl/cli/following.hpp"
#include "srtctl/cli/launch_input.hpp"
#include "srtctl/cli/submission.hpp"
#include "srtctl/sweep/alternation.hpp"
#include "srtctl/sweep/reporting.hpp"

namespace srtctl::cli {
namespace {

constexpr int kMostStarts = 100;

Result<job::Frozen> freeze_side(const Arguments& arguments, std::string_view side, compile::Settings& settings) {
  const Arguments own = arguments.with("--file", arguments.text(side));
  const PackedRecipes recipes = TRY(pack_recipes(own, {.launching = true}));
  settings = recipes.settings;
  TRY(require_one_job(fmt::format("`ab`'s side {}", side), recipes.jobs));
  return recipes.jobs.front().unpack();
}

Result<int> run_ab(const Arguments& arguments) {
  const auto threshold = TRY(read_fail_on(arguments));
  const std::int64_t starts = arguments.integer("--starts").value_or(0);
  if (starts < 1 || starts > kMostStarts) return fail("--starts must be from 1 to {}", kMostStarts).as_usage();
  compile::Settings settings;
  const sweep::Sides sides{TRY(freeze_side(arguments, "BASE", settings)), TRY(freeze_side(arguments, "NEW", settings))};
  std::vector<job::Frozen> jobs = TRY(sweep::alternating_jobs(sides, static_cast<int>(starts)));
  std::vector<sweep::PackedJob> packed = sweep::pack_jobs(jobs, path_check_of(arguments));
  TRY(prepare_to_submit(arguments.with("--share", "none"), settings, packed));
  std::ranges::transform(packed, jobs.begin(), &sweep::PackedJob::unpack);

  Interrupts interrupts;
  const auto items =
      TRY(sweep::run_on_same_nodes(jobs, {.on_refusal = print_error, .interrupts = &interrupts}, stage_teller()));
  if (!items) return interrupts.exit_status();
  std::array<std::vector<sweep::JobView>, 2> ended;
  bool all_ran = items->size() == jobs.size();
  for (std::size_t i = 0; i < items->size(); ++i) {
    const sweep::Item& item = (*items)[i];
    for (const sweep::Attempt& attempt : item.attempts)
      ended[jobs[i].tags.back() == sweep::kSideTags[0] ? 0 : 1].push_back(attempt.job);
    if (last_cause(item)) print(describe(*item.latest().verdict), stderr);
    all_ran = all_ran && !item.attempts.empty() && !last_cause(item);
  }
  const auto report_on = [](const std::vector<sweep::JobView>& side) {
    return sweep::report_on(side, report::kMostPowerSamples);
  };
  const int status =
      TRY(print_comparison(arguments, report::compare(report_on(ended[0]), report_on(ended[1]), threshold)));
  return all_ran ? status : kFailure;
}

const Registration kAbCommand{
    {.name = "ab",
     .group = Group::jobs,
     .summary = "Run two recipes in turn on the same nodes, and compare them",
     .details =
         "Each start of a server is a separate job, and counts as one run in the comparison. Ctrl-C cancels the jobs.",
     .examples = {"srtctl ab my-recipe.yaml new-image.yaml --starts 3 --fail-on 2%"},
     .options =
         joined({{{.names = "BASE", .help = "A recipe, or FILE:SELECTOR for one of its variants", .required = true},
                  {.names = "NEW", .help = "What to compare with BASE, in the same form", .required = true},
                  integer_option("--starts", "How many times to start each recipe's server", "3"),
                  kFailOnOption,
                  kOutputOption,
                  kClusterOption,
                  kYesOption,
                  kSimulateOption,
                  kNoPreflightOption,
                  kJsonOption},
                 edit_options()}),
     .run = run_ab}};

}  // namespace
}  // namespace srtctl::cli
