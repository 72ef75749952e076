#include "srtctl/cli/following.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_cancel(const Arguments& arguments) {
  const Words ids = TRY(sweep::cancel(TRY(read_target(arguments))));
  print_outcome(arguments, Json::Object{{"cancelled", ids}},
                ids.empty() ? "Nothing was waiting or running.\n"
                            : fmt::format("Cancelled {}: {}\n", count_of(std::ssize(ids), "job"), join(ids, " ")));
  return kSuccess;
}

const Registration kCancelCommand{
    {.name = "cancel",
     .group = Group::jobs,
     .summary = "Cancel a job or a sweep",
     .details =
         "Only the target's own jobs are cancelled. Running jobs keep their finished points and write their bundles.",
     .examples = {"srtctl cancel 1234"},
     .options = target_options(
         {kJsonOption}, {.names = "TARGET", .help = "A job or a sweep, by its id or its folder", .required = true}),
     .run = run_cancel}};

}  // namespace
}  // namespace srtctl::cli
