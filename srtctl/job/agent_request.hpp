#pragma once

// What a job asks its agents to claim and to check on their nodes.

#include "srtctl/node/agent_protocol.hpp"
#include "srtctl/plan/plan.hpp"

namespace srtctl::job {

/// Nodes that are all the same machine have one clock, so they need no check.
bool checks_clocks(const plan::Plan& plan, bool is_local);

/// Whether memory and clocks are recorded at each stage of start-up.
bool follows_gpus(const plan::Plan& plan);

node::AgentRequest agent_request(const plan::Plan& plan, bool is_local);

}  // namespace srtctl::job
