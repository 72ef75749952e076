#include "srtctl/cli/following.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_wait(const Arguments& arguments) {
  const sweep::Target target = TRY(read_target(arguments));
  Interrupts interrupts;
  return wait_and_report(target, arguments, interrupts);
}

const Registration kWaitCommand{
    {.name = "wait",
     .group = Group::jobs,
     .summary = "Wait for a job or a sweep, and print its results",
     .details = "The exit status is 0 only if everything completed. Slurm's accounting is not needed. The wait goes on "
                "if Slurm's controller does not answer.",
     .examples = {"srtctl wait 1234", "srtctl wait --cancel-on-exit --json"},
     .options = target_options({kCancelOnExitOption, kExportOption, kMaxTtftOption, kJsonOption}),
     .run = run_wait}};

}  // namespace
}  // namespace srtctl::cli
