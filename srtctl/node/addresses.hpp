#pragma once

// Finds this node's addresses, and resolves host names from this node.

#include "srtctl/base/text.hpp"

namespace srtctl::node {

/// The interface's IPv4 address; empty if it has none, or only a loopback or link-local one.
std::string address_of_interface(const std::string& name);

/// The address at which Slurm's daemons reach this node, as far as the node can tell. `others` are the names of the
/// job's other nodes. Empty if this node has no address that those nodes could use.
std::string address_for_job(const Words& others);

/// The first IPv4 address of a host name; empty if it has none.
std::string address_of_name(const std::string& name);

}  // namespace srtctl::node
