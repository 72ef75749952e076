#include "srtctl/cli/command.hpp"
#include "srtctl/site/survey.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_init(const Arguments& arguments) {
  const Path file = arguments.text("--output");
  if (file != "-" && path_exists(file) && !arguments.has("--force")) {
    return fail("{} exists", file).help("`-o -` prints the new file, and --force replaces it");
  }
  const std::string text = TRY(site::propose_cluster_file(arguments.text("--partition")));
  if (file != "-") TRY(write_file(file, text));
  print(file == "-" ? text : fmt::format("Wrote {}. Check it with `srtctl doctor`.\n", file));
  return kSuccess;
}

const Registration kInitCommand{
    {.name = "init",
     .group = Group::setup,
     .summary = "Write a cluster file from what sinfo shows",
     .examples = {"srtctl init", "srtctl init --partition gb200 -o -"},
     .options = {{.names = "-p,--partition",
                  .value = "NAME",
                  .help = "The partition to describe. By default Slurm's default partition if it has GPUs, else "
                          "the one with the most GPUs"},
                 {.names = "-o,--output",
                  .value = "FILE",
                  .help = "Where to write; - is standard output",
                  .fallback = "srtslurm.yaml"},
                 {.names = "--force", .help = "Replace a file that exists"}},
     .run = run_init}};

}  // namespace
}  // namespace srtctl::cli
