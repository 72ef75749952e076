#pragma once

// The addresses of this node, and where names lead from here.

#include "srtctl/base/text.hpp"

namespace srtctl::node {

/// The interface's IPv4 address; empty if it has none, or only a loopback or link-local one.
std::string address_of_interface(const std::string& name);

/// The address by which Slurm's daemons reach this node, as far as that can be told here. `others` are the names of the
/// job's other nodes. Empty if the node has no address that they could use.
std::string address_for_job(const Words& others);

/// The first IPv4 address of a host name; empty if it has none.
std::string address_of_name(const std::string& name);

}  // namespace srtctl::node
