#include "srtctl/report/compare.hpp"

#include "srtctl/base/terminal.hpp"
#include "srtctl/cli/command.hpp"
#include "srtctl/cli/following.hpp"
#include "srtctl/report/find_jobs.hpp"

namespace srtctl::cli {
namespace {

Result<std::optional<double>> compare_threshold(const Arguments& arguments) {
  if (!arguments.has("--fail-on")) return std::nullopt;
  const std::string text = arguments.text("--fail-on");
  // A bare 0.03 could mean either.
  const auto percent = text.ends_with('%') ? parse_number(trim(text.substr(0, text.size() - 1))) : std::nullopt;
  if (!(percent >= 0)) return fail("--fail-on takes a percentage such as 3%, not `{}`", text).as_usage();
  return percent;
}

Result<int> run_compare(const Arguments& arguments) {
  const auto threshold = TRY(compare_threshold(arguments));
  const auto base = TRY(report::read_jobs({path_of_results(arguments.text("BASE"))}));
  const auto next = TRY(report::read_jobs({path_of_results(arguments.text("NEW"))}));
  const report::Comparison comparison = report::compare(base, next, threshold);
  if (arguments.has("--json")) {
    print_json(report::to_json(comparison));
  } else {
    print(report::describe(comparison));
  }
  if (comparison.points.empty()) return fail("the two sides have no valid point in common");
  return comparison.failures.empty() ? kSuccess : kFailure;
}

Command compare_command() {
  return {.name = "compare",
          .group = Group::results,
          .summary = "Show what changed between two jobs or sweeps, in results and in set-up",
          .examples = {"srtctl compare outputs/1234 outputs/1240 --fail-on 3%"},
          .options = {{.names = "BASE",
                       .value = "BASE",
                       .help = "A job directory, bundle, sweep or folder of them",
                       .required = true},
                      {.names = "NEW", .value = "NEW", .help = "The same for the other side", .required = true},
                      {.names = "--fail-on",
                       .value = "PERCENT",
                       .help = "Fail if a figure is worse by more than this, or a valid point is lost"},
                      json_option()},
          .run = run_compare};
}

const Registration kCompareCommand{compare_command};

}  // namespace
}  // namespace srtctl::cli
