#pragma once

// How one of srtctl's own programs, started as a task of a step, learns where it is.

#include <string>

namespace srtctl::plan {

/// The local launcher sets both for each task. Under Slurm neither is set.
constexpr const char* kNodeVariable = "SRTCTL_NODE";
constexpr const char* kNodeAddressVariable = "SRTCTL_NODE_ADDRESS";

/// The name that the plan has for this node.
std::string own_node_name();

/// The address to listen on: this node's own where nodes share a machine, else every address.
std::string own_listen_address();

}  // namespace srtctl::plan
