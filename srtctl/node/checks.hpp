#pragma once

// What the agent finds out about its node.

#include <cstdint>
#include <optional>
#include <string>

#include "srtctl/base/clock.hpp"

namespace srtctl::node {

/// The interface's IPv4 address; empty if it has none, or only a loopback or link-local one.
std::string address_of_interface(const std::string& name);
/// That of the default route's interface, else of the first interface that has one.
std::string default_address();

/// Who keeps a server from listening on `address:port`; nothing if the port is free.
std::optional<std::string> port_holder(const std::string& address, int port);

/// "nginx (pid 412, uid 0)".
std::string describe_process(int pid);

/// What the node's time service says if it is not synchronised. Empty if it is, or if there is none to ask.
std::string clock_fault();

/// Tells a node that is loading, compiling or downloading from one that does nothing.
class ActivityMeter {
 public:
  ActivityMeter() { was_busy(); }
  /// Since the last call.
  bool was_busy();

 private:
  Instant last_ = now();
  std::int64_t ticks_ = 0;
  std::int64_t bytes_ = 0;
};

}  // namespace srtctl::node
