#pragma once

// Where a plan's programs listen, and what they connect to, changed to suit the nodes that the job was given.
// Ports and host names stand in commands, variables and files, the user's own too. They are known by what precedes
// them.

#include "srtctl/plan/plan.hpp"

namespace srtctl::plan {

/// Stands for `port` where nothing before it says that it is one, as in a list of arguments: `⟦port8000⟧`.
std::string port_reference(int port);

/// The ports that the plan's programs are told to listen on. One that a program chooses for itself cannot be changed.
std::vector<int> movable_ports(const Plan& plan);

/// `plan` with `shift` added to each movable port. One amount for all keeps the ports that an engine derives in order.
Plan with_ports_shifted(const Plan& plan, int shift);

/// Those of the plan's nodes that some program connects to by name.
Words names_connected_to(const Plan& plan);

/// `plan` with a node's address in each place where a program would connect to one of the names in `addresses`.
Plan with_addresses_for_names(const Plan& plan, const TextMap& addresses);

}  // namespace srtctl::plan
