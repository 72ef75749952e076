#include "srtctl/cli/following.hpp"
#include "srtctl/job/visiting.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_exec(const Arguments& arguments) {
  const record::JobDirectory job = TRY(sweep::running_job(TRY(read_target(arguments))));
  const job::Visit visit{.step = arguments.text("--step"),
                         .node = arguments.text("--node"),
                         .argv = arguments.has("COMMAND") ? arguments.list("COMMAND") : Words{"bash"},
                         .has_terminal = is_terminal(stdin) && is_terminal(stdout)};
  TRY(process::become(TRY(job::command_for(job, visit))));
  return kFailure;
}

const Registration kExecCommand{
    {.name = "exec",
     .group = Group::jobs,
     .summary = "Open a shell in a step's container, with its environment",
     .details =
         "If the step has ended, a new container is started, with the step's setup script and installs. The exit "
         "status is that of the command.",
     .examples = {"srtctl exec 1234 --step decode-0", "srtctl exec 1234 --step decode-0 -- nvidia-smi -L"},
     .options = target_options(
         {many_option("COMMAND", "", "The command to run; put `--` before it if it has flags. The default is bash"),
          {.names = "--step", .value = "NAME", .help = "The step, as `dry-run` names it", .required = true},
          {.names = "--node", .value = "NAME", .help = "Which of the step's nodes to use. The default is the first"}},
         {.names = "TARGET", .help = "A running job, by its id or its folder", .required = true}),
     .run = run_exec}};

}  // namespace
}  // namespace srtctl::cli
