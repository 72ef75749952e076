#include "srtctl/cli/command.hpp"
#include "srtctl/sim/play.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_sim(const Arguments& arguments) {
  return sim::play_step({arguments.text("--job")}, arguments.text("--step"));
}

Command sim_command() {
  return {.name = "sim",
          .summary = "Play one step of a simulated job",
          .examples = {"srtctl sim --job outputs/1234 --step decode-0"},
          .options = {{.names = "--job", .value = "DIR", .help = "The job directory", .required = true},
                      {.names = "--step", .value = "NAME", .help = "The step in its plan", .required = true},
                      {.names = "COMMAND",
                       .value = "COMMAND",
                       .help = "What it stands in for, which is not run",
                       .arity = Arity::many}},
          .run = run_sim};
}

const Registration kSimCommand{sim_command};

}  // namespace
}  // namespace srtctl::cli
