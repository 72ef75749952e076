#include "srtctl/sweep/logs.hpp"

#include "srtctl/cli/following.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_logs(const Arguments& arguments) {
  const sweep::Target target = TRY(read_target(arguments));
  const bool follows = arguments.has("--follow");
  Interrupts interrupts;
  TRY(sweep::print_logs(target, arguments.text("--step"), follows, interrupts));
  // Ctrl-C is the usual way to stop following, and so no failure.
  return !follows && interrupts.wait() ? interrupts.exit_status() : kSuccess;
}

const Registration kLogsCommand{
    {.name = "logs",
     .group = Group::jobs,
     .summary = "Print the log of a job, or of each job of a sweep",
     .examples = {"srtctl logs -f 1234", "srtctl logs 1234 --step decode-0"},
     .options = target_options(
         {{.names = "-f,--follow", .help = "Go on printing until the jobs end"},
          {.names = "--step", .value = "NAME", .help = "Print this step's log in place of the job's log"}}),
     .run = run_logs}};

}  // namespace
}  // namespace srtctl::cli
