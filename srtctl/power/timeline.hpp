#pragma once

// Power over time, for charts.

#include <string>
#include <vector>

#include "srtctl/power/curve.hpp"
#include "srtctl/power/package/layout.hpp"
#include "srtctl/record/point.hpp"

namespace srtctl::power {

/// The summed power of one role's GPUs on one host. With the role "cpu", the summed power of the host's sockets.
struct Trace {
  std::string host;
  std::string role;  // "prefill", "decode", "agg" or "cpu".
  int devices = 0;
  std::vector<double> times;
  std::vector<double> watts;
  std::vector<TimeSpan> gaps;  // The gaps that are longer than the format allows.
};

struct Throttling {
  std::string host;
  int gpu = 0;
  std::string reason;  // "power cap", "thermal", "hardware slowdown" or "power brake".
  TimeSpan span;
};

struct MeasuredSpan {
  record::PointId point;
  TimeSpan span;
};

struct Timeline {
  std::vector<Trace> traces;
  std::vector<Throttling> throttling;
  std::vector<MeasuredSpan> windows;
};

/// Missing or unreadable data is left out. A trace is averaged down to at most `most_samples`, and never across a gap.
Timeline read_timeline(const Package& package, std::size_t most_samples = 1000);

}  // namespace srtctl::power
