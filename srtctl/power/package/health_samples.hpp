#pragma once

// `gpu_health.csv`: clocks, limit, temperature, throttling and the energy counter of every GPU.

#include <functional>

#include "srtctl/base/files.hpp"
#include "srtctl/power/curve.hpp"
#include "srtctl/power/package/gpu_reading.hpp"

namespace srtctl::power {

constexpr std::string_view kHealthHeader =
    "timestamp_unix,scrape_seq,hostname,gpu_index,sm_clock_mhz,memory_clock_mhz,power_limit_w,temperature_c,"
    "throttle_reasons,energy_mj";

/// `stamp` holds the cells that all rows of a scrape share. A GPU that reports no health reading gets no row.
void append_health_row(std::string& rows, std::string_view stamp, const GpuReading& reading);

/// A reading, and the length of time that it stands for. That is the time since the previous reading, or zero after a
/// gap.
struct HealthSample {
  TimeSpan span;
  GpuHealth health;
};

/// Calls back for each well-formed row; those of one GPU come in order of time.
void read_health_samples(const Path& file, const std::function<void(const GpuKey&, const HealthSample&)>& on_sample);

struct ThrottleReason {
  std::string_view name;
  unsigned bits;

  bool holds_down(const GpuHealth& health) const {
    return (static_cast<std::uint64_t>(health.throttle_reasons.value_or(0)) & bits) != 0;
  }
};

/// The reasons that slow a busy GPU down against its user's will. Idling and clocks that the user chose do not count.
constexpr ThrottleReason kThrottleReasons[] = {
    {"power cap", 0x4}, {"thermal", 0x20 | 0x40}, {"hardware slowdown", 0x8}, {"power brake", 0x80}};

/// A larger number is DCGM's mark for "no value".
constexpr double kLargestHealthValue = 1e14;

}  // namespace srtctl::power
