#pragma once

// node/ holds the parts of srtctl that run on each compute node: the agent, the power exporters, the GPU probe and the
// window marker. The agent exists because the supervisor can see only its own node. It tells the supervisor about the
// node's ports, paths, GPUs and clock before any model is loaded, and its heartbeat shows that the node is alive.
// agent_protocol.hpp defines the messages.

#include "srtctl/record/job_directory.hpp"

namespace srtctl::node {

/// Runs this node's agent until SIGTERM. The agent checks the node and prints a report, and then prints a heartbeat
/// each second. The launcher carries that output to the supervisor. The agent never starts a process on request.
Result<> run_agent(const record::JobDirectory& job);

}  // namespace srtctl::node
