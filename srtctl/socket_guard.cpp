// A library that is preloaded into a job's programs, to steer sockets that a program has no setting for. It is built
// into srtctl as a file, and launchers/container/guard-sockets.sh loads it. It reads two variables:
//
//   SRTCTL_ONLY_LOOPBACK   If this is set, a listening socket accepts connections only from this machine.
//   SRTCTL_MOVED_API       "OLD NEW ADDRESS". A connection to the port OLD, at that address or on this machine, goes to
//                          the port NEW.
//
// It must load in any image. So it is linked against nothing, and calls only functions that every C library has.

#include <arpa/inet.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdlib>
#include <cstring>

namespace {

/// A socket address of either IP version. An IPv4 address in IPv6 form counts as IPv4.
struct Endpoint {
  union {
    sockaddr any;
    sockaddr_in v4;
    sockaddr_in6 v6 = {};
  };
  socklen_t size = sizeof v6;

  bool is_ip() const { return any.sa_family == AF_INET || any.sa_family == AF_INET6; }
  /// The IPv4 address in network order, or INADDR_NONE.
  in_addr_t ipv4() const {
    if (any.sa_family == AF_INET) return v4.sin_addr.s_addr;
    return IN6_IS_ADDR_V4MAPPED(&v6.sin6_addr) ? v6.sin6_addr.s6_addr32[3] : INADDR_NONE;
  }
  bool is_loopback() const {
    return ntohl(ipv4()) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET ||
           (any.sa_family == AF_INET6 && IN6_IS_ADDR_LOOPBACK(&v6.sin6_addr));
  }
};

Endpoint name_of(int socket) {
  Endpoint name;
  ::getsockname(socket, &name.any, &name.size);
  return name;
}

int connect_directly(int socket, const sockaddr* to, socklen_t size) {
  return static_cast<int>(::syscall(SYS_connect, socket, to, size));
}

void tie_to_loopback(int socket) { ::setsockopt(socket, SOL_SOCKET, SO_BINDTODEVICE, "lo", sizeof "lo"); }

bool is_tcp(int socket) {
  int protocol = 0;
  socklen_t size = sizeof protocol;
  ::getsockopt(socket, SOL_SOCKET, SO_PROTOCOL, &protocol, &size);
  return protocol == IPPROTO_TCP;
}

/// The route to one of this machine's addresses starts at that same address. Connecting a UDP socket sends nothing.
bool is_this_machine(const Endpoint& to) {
  const int probe = ::socket(to.any.sa_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  const bool has_route = connect_directly(probe, &to.any, to.size) == 0;
  const Endpoint from = name_of(probe);
  ::close(probe);
  return has_route && (from.is_loopback() || (to.ipv4() != INADDR_NONE && from.ipv4() == to.ipv4()));
}

/// Whether nothing listens at `to` but sockets that are tied to a device. Only those leave the port free on another
/// device, and the kernel does not ask whether that other device exists.
bool has_only_tied_listeners(const Endpoint& to) {
  const int probe = ::socket(to.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const int on = 1;
  const int no_device = INT_MAX;
  ::setsockopt(probe, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  ::setsockopt(probe, SOL_SOCKET, SO_BINDTOIFINDEX, &no_device, sizeof no_device);
  const bool is_free = ::bind(probe, &to.any, to.size) == 0;
  ::close(probe);
  return is_free;
}

/// strtol is not used, because newer headers rename it to a function that older images lack.
in_port_t take_port(const char*& text) {
  int port = 0;
  for (; *text >= '0' && *text <= '9'; ++text) port = port * 10 + (*text - '0');
  if (*text == ' ') ++text;
  return htons(static_cast<in_port_t>(port));
}

void follow_moved_api(const char* move, Endpoint& to) {
  const in_port_t old_port = take_port(move);
  const in_port_t new_port = take_port(move);
  // The port lies at the same place in both kinds of address.
  if (to.v4.sin_port == old_port && (to.ipv4() == ::inet_addr(move) || is_this_machine(to))) to.v4.sin_port = new_port;
}

// A program that gives itself a title overwrites its variables, so they are read once, as it starts.
bool only_loopback = false;
char moved_api[64];

__attribute__((constructor)) void read_settings() {
  only_loopback = std::getenv("SRTCTL_ONLY_LOOPBACK") != nullptr;
  if (const char* move = std::getenv("SRTCTL_MOVED_API")) std::strncpy(moved_api, move, sizeof moved_api - 1);
}

}  // namespace

// Tying the socket to the device, in place of changing its address, keeps it reachable at every loopback address of
// both IP versions. It also leaves alone a client that binds the wildcard address before it connects.
extern "C" int listen(int socket, int backlog) noexcept {
  if (only_loopback) {
    const Endpoint name = name_of(socket);
    if (name.is_ip() && !name.is_loopback()) tie_to_loopback(socket);
  }
  return static_cast<int>(::syscall(SYS_listen, socket, backlog));
}

extern "C" int connect(int socket, const sockaddr* address, socklen_t size) {
  Endpoint to;
  if (address && size >= sizeof to.v4) {
    to.size = size < to.size ? size : to.size;
    std::memcpy(&to.any, address, to.size);
  }
  if (!to.is_ip() || !is_tcp(socket)) return connect_directly(socket, address, size);
  const int earlier_error = errno;
  if (moved_api[0] != '\0') follow_moved_api(moved_api, to);
  // Programs tell each other the machine's outer address. A tied listener takes that only from a tied client.
  if (only_loopback && !to.is_loopback() && is_this_machine(to) && has_only_tied_listeners(to)) tie_to_loopback(socket);
  errno = earlier_error;
  return connect_directly(socket, &to.any, to.size);
}
