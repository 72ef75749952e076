#pragma once

// Decides from the agents' reports whether a job can start on its nodes, and fits the plan to those nodes.

#include "srtctl/job/node_watch.hpp"

namespace srtctl::job {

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
