#include "srtctl/node/agent.hpp"

#include "srtctl/cli/command.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_node_agent(const Arguments& arguments) {
  TRY(node::run_agent({arguments.text("JOB")}));
  return kSuccess;
}

const Registration kAgentCommand{{.name = "agent",
                                  .summary = "Check this node for a job, and keep a heartbeat",
                                  .options = {{.names = "JOB", .help = "The job's directory", .required = true}},
                                  .run = run_node_agent}};

}  // namespace
}  // namespace srtctl::cli
