#include "srtctl/power/audit/plausibility.hpp"

#include <cmath>

namespace srtctl::power {
namespace {

// No running device reads below kLowestReading. An idle GPU may come near that, but a serving GPU never stays there.
constexpr double kLowestReading = 1;
constexpr double kLowestServingGpu = 5;
constexpr double kHighestGpuReading = 5000;
constexpr double kHighestSocketReading = 2500;
/// An instantaneous reading can exceed the power limit by half, so the bound leaves room for that.
constexpr double kHighestShareOfLimit = 2.5;

// Bounds on how long a sensor may keep one value. The slowest sensor in use is dcgm-exporter with its default interval,
// which updates every 30 s.
constexpr double kLeastPatience = 15;
constexpr double kMostPatience = 65;
constexpr double kPatienceInPeriods = 4;
constexpr double kCounterTolerance = 0.1;

std::optional<std::string> impossible_reading(const Curve& power, TimeSpan window, double highest,
                                              std::string_view device) {
  for (const double watts : clipped(power, window).watts) {
    if (watts < kLowestReading || watts > highest)
      return fmt::format("read {:g} W, which no running {} draws", watts, device);
  }
  return std::nullopt;
}

/// The stretches in which the curve keeps one value.
std::vector<TimeSpan> still_stretches(const Curve& curve) {
  std::vector<TimeSpan> stretches;
  for (std::size_t i = 0; i < curve.times.size(); ++i) {
    if (i == 0 || curve.watts[i] != curve.watts[i - 1]) stretches.push_back({curve.times[i], curve.times[i]});
    stretches.back().end = curve.times[i];
  }
  return stretches;
}

/// Returns how long a sensor may keep one value. If the sensor's value has changed before, the time follows from its
/// own update period.
double patience_with(const std::vector<TimeSpan>& stretches) {
  if (stretches.size() == 1) return kLeastPatience;
  std::vector<double> periods;
  for (std::size_t i = 1; i < stretches.size(); ++i) periods.push_back(stretches[i].start - stretches[i - 1].start);
  // The first reading came at an arbitrary moment of the sensor's period, so one change does not reveal the period.
  if (periods.size() < 2) return kMostPatience;
  const auto middle = periods.begin() + std::ssize(periods) / 2;
  std::ranges::nth_element(periods, middle);
  return std::clamp(kPatienceInPeriods * *middle, kLeastPatience, kMostPatience);
}

/// Returns how long the curve kept one value, if that counts as frozen. A frozen stretch is too long for this sensor,
/// and covers either the whole window or at least `least_part` seconds of it.
std::optional<double> seconds_frozen(const Curve& curve, TimeSpan window, double least_part) {
  const std::vector<TimeSpan> stretches = still_stretches(curve);
  if (stretches.empty()) return std::nullopt;
  const double patience = patience_with(stretches);
  for (const TimeSpan& still : stretches) {
    const double part = std::min(still.end, window.end) - std::max(still.start, window.start);
    if (still.length() >= patience && part >= std::min(window.length(), std::max(patience, least_part)))
      return still.length();
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> doubt_about_gpu(const GpuSensors& sensors, TimeSpan window) {
  const double highest = sensors.power_limit_w > 0
                             ? std::min(kHighestGpuReading, kHighestShareOfLimit * *sensors.power_limit_w)
                             : kHighestGpuReading;
  if (auto doubt = impossible_reading(sensors.power, window, highest, "GPU of its kind")) return doubt;
  const double joules = joules_in(sensors.power, window);
  if (joules < kLowestServingGpu * window.length())
    return fmt::format("read {:.1f} W on average, which no serving GPU draws", joules / window.length());

  // A GPU that has no counter reports a constant 0.
  if (!sensors.counter.watts.empty() && sensors.counter.watts.back() > 0) {
    if (const auto seconds = seconds_frozen(sensors.counter, window, 0))
      return fmt::format("has an energy counter that stood still for {:.0f} s", *seconds);
    if (sensors.counted_joules && std::abs(*sensors.counted_joules - joules) <= kCounterTolerance * joules)
      return std::nullopt;
  }
  // A GPU that reads whole watts may well keep one value while it idles, as a prefill worker does during long answers.
  const auto seconds = seconds_frozen(sensors.power, window, std::max(kMostPatience, window.length() / 2));
  return seconds ? std::optional(fmt::format("gave the same reading for {:.0f} s", *seconds)) : std::nullopt;
}

std::optional<std::string> doubt_about_socket(const Curve& power, TimeSpan window) {
  if (auto doubt = impossible_reading(power, window, kHighestSocketReading, "CPU")) return doubt;
  const std::vector<TimeSpan> stretches = still_stretches(power);
  if (stretches.size() > 1 || stretches[0].length() < kMostPatience) return std::nullopt;
  return fmt::format("gave the same reading for {:.0f} s", stretches[0].length());
}

}  // namespace srtctl::power
