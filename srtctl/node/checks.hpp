#pragma once

// What the agent finds out about its node.

#include <cstdint>
#include <string>

#include "srtctl/base/clock.hpp"

namespace srtctl::node {

/// Returns the time service's message if the node's clock is not synchronised. Returns an empty text if the clock is
/// synchronised, or if the node has no time service to ask.
std::string clock_fault();

/// Distinguishes a node that is loading, compiling or downloading from a node that is idle.
class ActivityMeter {
 public:
  ActivityMeter() { was_busy(); }
  /// Whether the node was busy since the last call.
  bool was_busy();

 private:
  Instant last_ = now();
  std::int64_t ticks_ = 0;
  std::int64_t bytes_ = 0;
};

}  // namespace srtctl::node
