#include "srtctl/cli/comparing.hpp"
#include "srtctl/cli/following.hpp"
#include "srtctl/sweep/reporting.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_compare(const Arguments& arguments) {
  const auto threshold = TRY(read_fail_on(arguments));
  const auto base = TRY(sweep::read_reported_jobs({path_of_results(arguments.text("BASE"))}));
  const auto next = TRY(sweep::read_reported_jobs({path_of_results(arguments.text("NEW"))}));
  return print_comparison(arguments, report::compare(base, next, threshold));
}

const Registration kCompareCommand{
    {.name = "compare",
     .group = Group::results,
     .summary = "Show what changed between two jobs or sweeps, in results and in set-up",
     .examples = {"srtctl compare outputs/1234 outputs/1240 --fail-on 3%"},
     .options = {{.names = "BASE", .help = "A job directory, bundle, sweep or folder of them", .required = true},
                 {.names = "NEW", .help = "What to compare with BASE, in the same form", .required = true},
                 kFailOnOption,
                 kJsonOption},
     .run = run_compare}};

}  // namespace
}  // namespace srtctl::cli
