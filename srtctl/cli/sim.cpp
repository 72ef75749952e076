#include "srtctl/cli/command.hpp"
#include "srtctl/sim/play.hpp"

namespace srtctl::cli {
namespace {

const Registration kSimCommand{
    {.name = "sim",
     .summary = "Play one step of a simulated job",
     .examples = {"srtctl sim --job outputs/1234 --step decode-0"},
     .options = {{.names = "--job", .value = "DIR", .help = "The job directory", .required = true},
                 {.names = "--step", .value = "NAME", .help = "The step in its plan", .required = true},
                 many_option("COMMAND", "", "What it stands in for, which is not run")},
     .run = [](const Arguments& arguments) {
       return sim::play_step({arguments.text("--job")}, arguments.text("--step"));
     }}};

}  // namespace
}  // namespace srtctl::cli
