#include "srtctl/base/environment.hpp"
#include "srtctl/base/random.hpp"
#include "srtctl/changelog/checkout.hpp"
#include "srtctl/ci/rendering.hpp"
#include "srtctl/cli/changelog_input.hpp"
#include "srtctl/cli/recipe_input.hpp"

namespace srtctl::cli {
namespace {

std::string ci_format(const Arguments& arguments) {
  if (arguments.has("--json")) return "json";
  if (arguments.has("--format")) return arguments.text("--format");
  return environment_variable("GITHUB_ACTIONS") == "true" ? "github" : "text";
}

std::string render_review(const ci::Review& review, bool passed, std::string_view format) {
  if (format == "json") return dump_json(to_json(review, passed)) + "\n";
  if (format == "markdown") return render_markdown(review, passed);
  const bool colour = uses_colour(stdout);
  std::string text = render_text(review.old_findings, colour);
  if (!text.empty()) text = "The base has these findings too, so they do not count:\n" + text + "\nNew:\n";
  text += render_text(review.findings, colour);
  text += render_summary(review, passed);
  if (format != "github") return text;
  // GitHub obeys any log line that looks like a workflow command, and this text quotes the pull request's files. So
  // commands are switched off around the text.
  return fmt::format("{0}::stop-commands::{1}\n{2}::{1}::\n", render_github(review.findings), random_hex(32), text);
}

Result<int> run_ci(const Arguments& arguments) {
  const ci::Sides sides = TRY(open_sides(arguments, TRY(changelog::fork_point(arguments.text("--base-ref"), "HEAD"))));
  const changelog::Links links = TRY(given_links(arguments, sides.head.project()));
  const ci::Review review =
      review_change(sides, {links.repo, links.number, arguments.has("--all"), arguments.list("--waive")});
  const bool passed = arguments.has("--strict") ? review.findings.items().empty() : !review.findings.has_errors();

  const std::string format = ci_format(arguments);
  print(render_review(review, passed, format));
  const std::string summary = format == "github" ? environment_variable("GITHUB_STEP_SUMMARY") : "";
  if (!summary.empty()) TRY(write_all(TRY(open_for_append(summary)), render_markdown(review, passed), summary));
  return passed ? kSuccess : kFailure;
}

const Registration kCiCommand{
    {.name = "ci",
     .group = Group::matrix,
     .summary = "Check a pull request: recipes, rows, what it affects, and the changelog",
     .details =
         "The work tree is compared with the commit at which it branched from the base. Only findings that the change "
         "introduces make the check fail. In GitHub Actions, the command also writes annotations and the job summary.",
     .examples = {"srtctl ci --base origin/main --pr-number 12"},
     .options = {kBaseRefOption,
                 kPrNumberOption,
                 kRepoOption,
                 repeated_option("--waive", "'KEY...: REASON'",
                                 "Let these config keys pass without a changelog entry, for this reason"),
                 {.names = "--strict", .help = "Fail on new warnings too"},
                 {.names = "--all", .help = "Also list the findings that the base has too, for every key"},
                 choice_option("--format", "FORMAT", "How to print", "text json github markdown"),
                 kJsonOption,
                 kRecipeRootOption,
                 kClusterOption},
     .run = run_ci}};

}  // namespace
}  // namespace srtctl::cli
