#pragma once

// What a job asks of its nodes, and whether their reports meet it.

#include "srtctl/job/node_watch.hpp"

namespace srtctl::job {

/// Nodes that are all the same machine have one clock, so they need no check.
bool checks_clocks(const plan::Plan& plan, bool is_local);

/// Whether memory and clocks are recorded at each stage of start-up.
bool follows_gpus(const plan::Plan& plan);

node::AgentRequest agent_request(const plan::Plan& plan, bool is_local);

struct Fitness {
  std::vector<record::Cause> faults;  // Each fault is a reason not to start the job.
  Words warnings;
  Words unsynchronised;  // The nodes whose clocks are off, so that their power samples cannot be published.
};

/// Paths are judged separately, because a `host_setup` command may still create a missing path.
std::vector<record::Cause> judge_paths(const plan::Plan& plan, const NodeWatch::Nodes& nodes);

/// The job's plan with the nodes' addresses, and the ports that they have claimed.
plan::Plan fit_to_nodes(const Context& context, const NodeWatch& watch);

Fitness judge_nodes(const plan::Plan& plan, const NodeWatch::Nodes& nodes, bool is_local);

}  // namespace srtctl::job
