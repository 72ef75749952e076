#include "srtctl/plan/task.hpp"

#include "srtctl/base/environment.hpp"

namespace srtctl::plan {

std::string own_node_name() {
  const std::string name = environment_variable(kNodeVariable);
  return name.empty() ? environment_variable("SLURMD_NODENAME") : name;
}

std::string own_listen_address() {
  const std::string address = environment_variable(kNodeAddressVariable);
  return address.empty() ? "0.0.0.0" : address;
}

}  // namespace srtctl::plan
