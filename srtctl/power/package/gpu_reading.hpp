#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>

namespace srtctl::power {

struct GpuKey {
  std::string host;
  std::int64_t index = 0;

  auto operator<=>(const GpuKey&) const = default;
  std::string describe() const { return host + " GPU " + std::to_string(index); }
};

/// The readings that tell a slow GPU from slow software.
struct GpuHealth {
  std::optional<double> sm_clock_mhz;
  std::optional<double> memory_clock_mhz;
  std::optional<double> power_limit_w;
  std::optional<double> temperature_c;
  std::optional<double> throttle_reasons;  // NVML's bit mask.
  std::optional<double> energy_mj;         // The hardware's counter.
};

/// One GPU in one scrape.
struct GpuReading {
  std::int64_t index = 0;
  std::string uuid;
  double watts = 0;
  std::optional<double> utilization_percent;
  std::optional<double> sm_active;
  GpuHealth health;
};

struct Bounds {
  double low;
  double high;

  constexpr bool hold(double value) const { return low <= value && value <= high; }
};

constexpr Bounds kPercentBounds{0, 100};
constexpr Bounds kFractionBounds{0, 1};
constexpr Bounds kTemperatureBounds{-273.15, 200};

}  // namespace srtctl::power
