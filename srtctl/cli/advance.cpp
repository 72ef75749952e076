#include "srtctl/sweep/advance.hpp"

#include "srtctl/cli/command.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_advance(const Arguments& arguments) {
  TRY(sweep::advance({arguments.text("SWEEP")}, {.on_refusal = print_error}));
  return kSuccess;
}

const Registration kAdvanceCommand{{.name = "advance",
                                    .summary = "Move a sweep on, as each of its jobs does when it ends",
                                    .options = {{.names = "SWEEP", .help = "The sweep's folder", .required = true}},
                                    .run = run_advance}};

}  // namespace
}  // namespace srtctl::cli
