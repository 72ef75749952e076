#include "srtctl/plan/task.hpp"

#include "srtctl/base/environment.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::plan {

std::string own_node_name() {
  const std::string name = environment_variable(kNodeVariable);
  return name.empty() ? environment_variable("SLURMD_NODENAME") : name;
}

std::string own_listen_address() {
  std::string address = environment_variable(kNodeAddressVariable);
  if (!address.empty()) return address;
  const std::string list = environment_variable(kStepAddressesVariable);
  const std::string start = own_node_name() + "=";
  for (const std::string_view entry : split_blanks(list)) {
    if (entry.starts_with(start)) return std::string(entry.substr(start.size()));
  }
  return "0.0.0.0";
}

}  // namespace srtctl::plan
