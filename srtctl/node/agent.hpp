#pragma once

// node/ holds the parts of srtctl that run on each compute node: the agent, the power exporters, the GPU probe and the
// window marker. The agent exists because the supervisor can see only its own node. It tells the supervisor about the
// node's ports, paths, GPUs and clock before any model is loaded, and its heartbeat shows that the node is alive.
// agent_protocol.hpp defines the messages.

#include "srtctl/record/job_directory.hpp"

namespace srtctl::node {

/// One agent runs on each node of a job, until SIGTERM. It checks the node, prints a report, and then a heartbeat each
/// second, which the launcher carries to the supervisor. It starts no process for anybody.
Result<> run_agent(const record::JobDirectory& job);

}  // namespace srtctl::node
