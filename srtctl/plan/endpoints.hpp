#pragma once

// Changes the ports and host names in a plan, to suit the nodes that the job was given. Ports and host names occur in
// commands, variables and files, including those that the user wrote. Each is recognised by the text before it.

#include "srtctl/plan/plan.hpp"

namespace srtctl::plan {

/// Returns a reference such as `⟦port8000⟧`. Use it where the text before a port does not show that the number is a
/// port, as in a list of arguments.
std::string port_reference(int port);

/// The ports that the plan's programs are told to listen on. A port that a program chooses for itself cannot be moved.
std::vector<int> movable_ports(const Plan& plan);

/// Returns `plan` with `shift` added to each movable port. All ports move by the same amount, so the ports that an
/// engine derives from them stay in order.
Plan with_ports_shifted(const Plan& plan, int shift);

/// The plan's nodes that some program connects to by name, and not by address.
Words names_connected_to(const Plan& plan);

/// `plan` with a node's address in each place where a program would connect to one of the names in `addresses`.
Plan with_addresses_for_names(const Plan& plan, const TextMap& addresses);

}  // namespace srtctl::plan
