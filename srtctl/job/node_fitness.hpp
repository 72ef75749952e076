#pragma once

// What a job asks of its nodes, and whether their reports meet it.

#include "srtctl/job/node_watch.hpp"

namespace srtctl::job {

/// Nodes that are all one machine have one clock.
bool checks_clocks(const plan::Plan& plan, bool is_local);

/// Whether memory and clocks are recorded at each stage of start-up.
bool follows_gpus(const plan::Plan& plan);

node::AgentRequest agent_request(const plan::Plan& plan, bool is_local);

struct Fitness {
  std::vector<record::Cause> faults;  // Each is a reason not to start.
  Words warnings;
  Words unsynchronised;  // Nodes whose power samples cannot be published.
};

/// Paths are judged apart from the rest, since a host set-up command may be there to create one.
std::vector<record::Cause> judge_paths(const plan::Plan& plan, const NodeWatch::Nodes& nodes);

/// The job's plan with the nodes' addresses, and the ports that they have claimed.
plan::Plan fit_to_nodes(const Context& context, const NodeWatch& watch);

Fitness judge_nodes(const plan::Plan& plan, const NodeWatch::Nodes& nodes, bool is_local);

}  // namespace srtctl::job
