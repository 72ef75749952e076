#include "srtctl/node/addresses.hpp"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>

#include "srtctl/base/environment.hpp"
#include "srtctl/base/files.hpp"
#include "srtctl/plan/task.hpp"

namespace srtctl::node {
namespace {

std::string text_of_address(const sockaddr* address) {
  return ::inet_ntoa(reinterpret_cast<const sockaddr_in*>(address)->sin_addr);
}

bool leads_off_the_node(std::string_view address) {
  return !address.empty() && !address.starts_with("127.") && !address.starts_with("169.254.");
}

/// The usable address of each interface that is up.
TextMap interface_addresses() {
  TextMap addresses;
  ifaddrs* list = nullptr;
  if (::getifaddrs(&list) != 0) return addresses;
  for (const ifaddrs* entry = list; entry; entry = entry->ifa_next) {
    if (!entry->ifa_addr || entry->ifa_addr->sa_family != AF_INET || (entry->ifa_flags & IFF_UP) == 0) continue;
    if (const std::string address = text_of_address(entry->ifa_addr); leads_off_the_node(address))
      addresses.set_default(entry->ifa_name, address);
  }
  ::freeifaddrs(list);
  return addresses;
}

/// The address that this node would send from. Connecting a datagram socket only asks the routing table.
std::string address_towards(const std::string& target) {
  const Descriptor socket(::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  sockaddr_in endpoint{AF_INET, htons(9), {}, {}};
  auto* generic = reinterpret_cast<sockaddr*>(&endpoint);
  socklen_t size = sizeof endpoint;
  const bool has_route = ::inet_aton(target.c_str(), &endpoint.sin_addr) != 0 &&
                         ::connect(socket.get(), generic, size) == 0 &&
                         ::getsockname(socket.get(), generic, &size) == 0;
  return has_route && leads_off_the_node(text_of_address(generic)) ? text_of_address(generic) : "";
}

/// The address of the default route. Without one, the first address that does not belong to a bridge for containers or
/// virtual machines.
std::string likeliest_address() {
  const TextMap addresses = interface_addresses();
  const std::string routes = read_file("/proc/net/route").value_or("");
  for (const std::string_view line : split_lines(routes)) {
    const auto route = split_blanks(line);
    if (route.size() > 1 && route[1] == "00000000" && addresses.contains(route[0])) return addresses.get(route[0]);
  }
  for (const auto& [name, address] : addresses) {
    if (!starts_with_any(name, {"docker", "br-", "virbr", "cni", "podman", "lxcbr", "lxdbr"})) return address;
  }
  return addresses.empty() ? "" : addresses.begin()->second;
}

}  // namespace

std::string address_of_interface(const std::string& name) { return interface_addresses().get(name); }

std::string address_for_job(const Words& others) {
  // srun's request came from this address, so the route back to it is on Slurm's own network.
  std::string address = address_towards(environment_variable("SLURM_LAUNCH_NODE_IPADDR"));
  if (address.empty() && !others.empty()) address = address_towards(address_of_name(others.front()));
  if (address.empty()) address = address_towards(address_of_name(plan::own_node_name()));
  return address.empty() ? likeliest_address() : address;
}

std::string address_of_name(const std::string& name) {
  const addrinfo wanted{.ai_family = AF_INET, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (::getaddrinfo(name.c_str(), nullptr, &wanted, &found) != 0) return "";
  std::string address = text_of_address(found->ai_addr);
  ::freeaddrinfo(found);
  return address;
}

}  // namespace srtctl::node
