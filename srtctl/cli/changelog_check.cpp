#include "srtctl/base/parallel.hpp"
#include "srtctl/cli/changelog_input.hpp"
#include "srtctl/matrix/table.hpp"

namespace srtctl::cli {
namespace {

/// Checks the change, and returns one line that says what the change does.
Result<std::string> check_changelog(const Arguments& arguments, Diagnostics& faults) {
  const matrix::Project project = TRY(open_project(arguments));
  changelog::Links links = TRY(given_links(arguments, project));
  Result<matrix::Matrix> matrix;
  Result<ChangelogVersions> versions;
  changelog::Change change;
  parallel_for(2, [&](std::size_t task) {
    if (task == 1) return void(matrix = open_matrix(arguments));
    versions = read_versions(arguments, project);
    if (versions) change = changelog::Change::read(versions->base, versions->head);
  });
  if (!versions) return fail(versions.error());
  links.repo = find_repo(links.repo, change.base);
  faults = all_faults(change, links);
  faults.sort();
  TRY(stop_on_errors(faults, "this change to the changelog cannot be merged"));
  if (const auto corrected = std::ssize(change.corrections())) return count_of(corrected, "link") + " corrected";
  if (!matrix) return fail(matrix.error());
  const ChangelogPlan plan = TRY(plan_additions(arguments, *matrix, *versions));
  const std::size_t count = plan.added.entries.size();
  return fmt::format("{} new {}: {}", count, count == 1 ? "entry" : "entries", describe_size(plan.rows.all()));
}

Result<int> run_changelog_check(const Arguments& arguments) {
  Diagnostics faults;
  const Result<std::string> outcome = check_changelog(arguments, faults);
  const Json::Object json{{"passed", outcome.has_value()},
                          {"summary", outcome ? *outcome : outcome.error().message},
                          {"diagnostics", to_json(faults)}};
  print_outcome(arguments, json, outcome ? *outcome + "\n" : "");
  return outcome.map([](const std::string&) { return kSuccess; });
}

const Registration kChangelogCheckCommand{
    {.name = "changelog check",
     .group = Group::matrix,
     .summary = "Check that a change to the changelog can be planned and merged",
     .examples = {"srtctl changelog check --base-ref origin/main --head-ref HEAD --pr-number 12"},
     .options = planning_options({kPrNumberOption, kRepoOption, kJsonOption}),
     .run = run_changelog_check}};

}  // namespace
}  // namespace srtctl::cli
