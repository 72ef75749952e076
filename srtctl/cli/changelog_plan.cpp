#include "srtctl/cli/changelog_input.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_changelog_plan(const Arguments& arguments) {
  const matrix::Matrix matrix = TRY(open_matrix(arguments));
  const ChangelogPlan plan = TRY(plan_additions(arguments, matrix, TRY(read_versions(arguments, matrix.project))));
  if (arguments.has("--table")) {
    print_rows(arguments, plan.rows.all());
    return kSuccess;
  }
  Json::Array entries;
  for (const changelog::Entry& entry : plan.added.entries) entries.push_back(to_json(entry, matrix.is_later_format));
  const Json metadata = Json::Object{
      {"base_ref", arguments.text("--base-ref")}, {"head_ref", arguments.text("--head-ref")}, {"entries", entries}};
  print(dump_json(to_json(plan.rows, matrix, metadata), {.compact = true}) + "\n");
  return kSuccess;
}

const Registration kChangelogPlanCommand{
    {.name = "changelog plan",
     .group = Group::matrix,
     .summary = "Print the rows that a change's new changelog entries ask to run",
     .details = "The changelog comes from git, and the master configs from the work tree.",
     .examples = {"srtctl changelog plan --base-ref origin/main --head-ref HEAD --table"},
     .options = planning_options({kTrimOption, kTableOption}),
     .run = run_changelog_plan}};

}  // namespace
}  // namespace srtctl::cli
