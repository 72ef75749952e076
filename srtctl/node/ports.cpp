#include "srtctl/node/ports.hpp"

#include <arpa/inet.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/tcp.h>
#include <unistd.h>

namespace srtctl::node {
namespace {

struct TcpSocket {
  std::string address;  // A listener's own address, or the address of a connection's other end.
  unsigned uid = 0;
  unsigned inode = 0;
  int own_port = 0;
  bool is_tied_to_a_device = false;
};

TcpSocket socket_in(const inet_diag_msg& found) {
  char text[INET6_ADDRSTRLEN] = {};
  ::inet_ntop(found.idiag_family, found.idiag_state == TCP_LISTEN ? found.id.idiag_src : found.id.idiag_dst, text,
              sizeof text);
  return {replace_all(text, "::ffff:", ""), found.idiag_uid, found.idiag_inode, ntohs(found.id.idiag_sport),
          found.id.idiag_if != 0};
}

void read_sockets(const Descriptor& kernel, std::vector<TcpSocket>& sockets) {
  alignas(nlmsghdr) char block[16384];
  for (ssize_t size = 0; (size = TEMP_FAILURE_RETRY(::recv(kernel.get(), block, sizeof block, 0))) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto* header = reinterpret_cast<const nlmsghdr*>(block + at);
      if (header->nlmsg_type != SOCK_DIAG_BY_FAMILY) return;
      sockets.push_back(socket_in(*static_cast<const inet_diag_msg*>(NLMSG_DATA(header))));
      at += NLMSG_ALIGN(header->nlmsg_len);
    }
  }
}

/// Asks the kernel for the sockets that listen on `port`, or that are connected to it. Port 0 stands for any port.
/// Reading /proc/net/tcp would be slow, because that formats every connection of a running benchmark.
std::vector<TcpSocket> tcp_sockets(int state, int port) {
  std::vector<TcpSocket> sockets;
  for (const int family : {AF_INET, AF_INET6}) {
    struct {
      nlmsghdr header;
      inet_diag_req_v2 query;
    } request{
        {.nlmsg_len = sizeof request, .nlmsg_type = SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP},
        {.sdiag_family = static_cast<std::uint8_t>(family),
         .sdiag_protocol = IPPROTO_TCP,
         .idiag_states = 1U << state}};
    (state == TCP_LISTEN ? request.query.id.idiag_sport : request.query.id.idiag_dport) =
        htons(static_cast<std::uint16_t>(port));
    const Descriptor kernel(::socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
    if (::send(kernel.get(), &request, sizeof request, 0) > 0) read_sockets(kernel, sockets);
  }
  return sockets;
}

bool is_bound(const std::string& address, int port) {
  const Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int on = 1;
  ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  const sockaddr_in endpoint{AF_INET, htons(static_cast<std::uint16_t>(port)), {::inet_addr(address.c_str())}, {}};
  return ::bind(socket.get(), reinterpret_cast<const sockaddr*>(&endpoint), sizeof endpoint) != 0 &&
         errno == EADDRINUSE;
}

std::string describe_listener(int port) {
  const std::vector<TcpSocket> listeners = tcp_sockets(TCP_LISTEN, port);
  if (listeners.empty()) return "an unknown process";
  const auto holders = holders_of_sockets({listeners[0].inode});
  return holders.empty() ? fmt::format("a process of uid {}", listeners[0].uid)
                         : describe_process(holders.begin()->second.pid);
}

/// The kernel lets a process copy a descendant's descriptor. A container's seccomp profile may forbid that.
bool tie_to_loopback(const SocketHolder& holder) {
  // conda-forge's kernel headers are too old to name these calls. Their numbers are the same on every architecture.
  constexpr long kPidfdOpen = 434;
  constexpr long kPidfdGetfd = 438;
  const Descriptor process(static_cast<int>(::syscall(kPidfdOpen, holder.pid, 0)));
  if (process.get() < 0) return errno == ESRCH;
  const Descriptor socket(static_cast<int>(::syscall(kPidfdGetfd, process.get(), holder.descriptor, 0)));
  if (socket.get() < 0) return errno == ESRCH || errno == EBADF;  // It has been closed meanwhile.
  return ::setsockopt(socket.get(), SOL_SOCKET, SO_BINDTODEVICE, "lo", sizeof "lo") == 0;
}

}  // namespace

std::vector<int> PortClaim::ports() const {
  std::vector<int> shifted = needs_.ports;
  for (int& port : shifted) port += has(request_.movable_ports, port) ? shift_ : 0;
  return shifted;
}

std::vector<Held> PortClaim::try_to_claim(const std::vector<int>& wanted) {
  claims_.clear();
  std::vector<Held> taken;
  std::set<int> claimed;
  for (const int first : wanted) {
    bool is_claimed = true;
    for (int port = first; port < first + request_.port_span && is_claimed; ++port) {
      if (!claimed.insert(port).second) continue;
      auto claim = claim_name(fmt::format("srtctl-port-{}:{}", address_, port));
      is_claimed = claim.has_value();
      if (claim) claims_.push_back(*std::move(claim));
    }
    if (!is_claimed || is_bound(address_, first)) taken.push_back({first, is_claimed ? "" : kAnotherJob});
  }
  return taken;
}

PortOffer PortClaim::claim(int first) {
  PortOffer offer{.shift_index = first};
  for (int index = first; index < std::ssize(request_.port_shifts); ++index) {
    shift_ = request_.port_shifts[index];
    offer = {index, try_to_claim(ports())};
    // Shifting the job's ports cannot help if the taken port is one that cannot move.
    const auto stays = [&](const Held& port) {
      return has(needs_.ports, port.number) && !has(request_.movable_ports, port.number);
    };
    if (std::ranges::any_of(offer.taken, stays)) std::erase_if(offer.taken, std::not_fn(stays));
    if (std::ranges::all_of(offer.taken, stays)) break;
  }
  for (Held& port : offer.taken) {
    if (port.holder.empty()) port.holder = describe_listener(port.number);
  }
  return offer;
}

std::vector<Held> PortWatch::new_foreign_listeners(const std::vector<int>& ports) {
  std::vector<std::pair<int, TcpSocket>> fresh;
  std::set<unsigned> inodes;
  for (const int port : ports) {
    for (const TcpSocket& listener : tcp_sockets(TCP_LISTEN, port)) {
      const bool would_answer = has(own_addresses_, listener.address) || is_one_of(listener.address, {"0.0.0.0", "::"});
      if (!would_answer || !judged_.insert(listener.inode).second) continue;
      fresh.emplace_back(port, listener);
      inodes.insert(listener.inode);
    }
  }
  const auto holders = holders_of_sockets(inodes);
  std::vector<Held> foreign;
  for (const auto& [port, listener] : fresh) {
    if (const auto holder = holders.find(listener.inode); holder != holders.end()) {
      const int pid = holder->second.pid;
      if (processes_.owns(pid) == false) foreign.push_back({port, describe_process(pid)});
    } else if (listener.uid != ::getuid() && listener.uid != 0) {
      // A listener that belongs to root is accepted. The port was free when the job began, so a step must have started
      // the listener through sudo.
      foreign.push_back({port, fmt::format("a process of uid {}", listener.uid)});
    }
  }
  return foreign;
}

std::optional<Held> PortWatch::own_client_of(const std::string& server, int port) {
  std::set<unsigned> inodes;
  for (const TcpSocket& client : tcp_sockets(TCP_ESTABLISHED, port)) {
    const bool reaches_it = client.address == server || has(own_addresses_, client.address);
    if (reaches_it && client.uid == ::getuid() && judged_.insert(client.inode).second) inodes.insert(client.inode);
  }
  for (const auto& [inode, holder] : holders_of_sockets(inodes)) {
    if (processes_.owns(holder.pid) == true) return Held{port, describe_process(holder.pid)};
  }
  return std::nullopt;
}

std::vector<Held> ListenerConfiner::confine_new_listeners() {
  std::map<unsigned, int> ports;
  std::set<unsigned> inodes;
  for (const TcpSocket& listener : tcp_sockets(TCP_LISTEN, 0)) {
    const bool is_closed =
        listener.is_tied_to_a_device || listener.address.starts_with("127.") || listener.address == "::1";
    if (is_closed || listener.uid != ::getuid() || !judged_.insert(listener.inode).second) continue;
    ports[listener.inode] = listener.own_port;
    inodes.insert(listener.inode);
  }
  std::vector<Held> open;
  for (const auto& [inode, holder] : holders_of_sockets(inodes)) {
    if (is_own_descendant(holder.pid) && !tie_to_loopback(holder))
      open.push_back({ports.at(inode), describe_process(holder.pid)});
  }
  return open;
}

}  // namespace srtctl::node
