#pragma once

// What the agent finds out about its node.

#include <cstdint>
#include <string>

#include "srtctl/base/clock.hpp"

namespace srtctl::node {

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
