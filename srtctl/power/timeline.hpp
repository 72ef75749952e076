#pragma once

// Power over time, for charts.

#include <string>
#include <vector>

#include "srtctl/power/curve.hpp"
#include "srtctl/power/package/layout.hpp"
#include "srtctl/record/point.hpp"

namespace srtctl::power {

/// The GPUs of one role on one host, added up; or, with the role "cpu", the host's sockets.
struct Trace {
  std::string host;
  std::string role;  // "prefill", "decode", "agg" or "cpu".
  int devices = 0;
  std::vector<double> times;
  std::vector<double> watts;
  std::vector<TimeSpan> gaps;  // Longer than the format allows.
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

/// What is missing or unreadable is left out. A trace is averaged down to at most
/// `most_samples`, never across a gap.
Timeline read_timeline(const Package& package, std::size_t most_samples = 1000);

}  // namespace srtctl::power
