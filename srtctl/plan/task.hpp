#pragma once

// How one of srtctl's own programs, started as a task of a step, learns where it is.

#include <string>

namespace srtctl::plan {

/// The local launcher sets both for each task. Under Slurm neither is set.
constexpr const char* kNodeVariable = "SRTCTL_NODE";
constexpr const char* kNodeAddressVariable = "SRTCTL_NODE_ADDRESS";

/// Under Slurm one step has tasks on several nodes, so it is given all their addresses: `node01=10.0.0.1 node02=...`.
constexpr const char* kStepAddressesVariable = "SRTCTL_STEP_ADDRESSES";

/// The name that the plan has for this node.
std::string own_node_name();

/// The address to listen on: the one that the job has for this node. Outside a job, and before it has one, all.
std::string own_listen_address();

}  // namespace srtctl::plan
