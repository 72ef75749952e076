#pragma once

// Assesses each GPU's condition in each window, and finds the GPUs that stand out. A throttled GPU must not be mistaken
// for slow software.

#include "srtctl/power/audit/evidence.hpp"

namespace srtctl::power {

/// A reading that the GPU does not report is absent.
struct GpuCondition {
  std::string hostname;
  std::int64_t gpu_index = 0;
  Role role = Role::agg;
  std::optional<double> mean_sm_clock_mhz;
  std::optional<double> lowest_sm_clock_mhz;
  std::optional<double> mean_memory_clock_mhz;
  std::optional<double> power_limit_w;  // The lowest limit in the window.
  std::optional<double> highest_temperature_c;
  OrderedMap<double> throttled_seconds;  // By reason.
  std::optional<double> integrated_energy_j;
  std::optional<double> counter_energy_j;

  std::string describe() const { return GpuKey{hostname, gpu_index}.describe(); }
};
BOOST_DESCRIBE_STRUCT(GpuCondition, (),
                      (hostname, gpu_index, role, mean_sm_clock_mhz, lowest_sm_clock_mhz, mean_memory_clock_mhz,
                       power_limit_w, highest_temperature_c, throttled_seconds, integrated_energy_j, counter_energy_j))

struct PointHealth {
  std::string benchmark;
  int concurrency = 0;
  int repeat = 1;
  double seconds = 0;
  std::vector<GpuCondition> gpus;
  Words notes;
  Words faults;  // Why the point's GPU power cannot be a real measurement.

  record::PointId id() const { return {benchmark, concurrency, repeat}; }
};
BOOST_DESCRIBE_STRUCT(PointHealth, (), (benchmark, concurrency, repeat, seconds, gpus, notes, faults))

/// Returns one PointHealth for each expected window that was completed.
std::vector<PointHealth> assess_health(const Package& package, const Evidence& evidence);

/// The content of `gpu_health.json`.
Json to_json(const std::vector<PointHealth>& points, bool simulated);

/// Writes notes on throttling, on GPUs that differ from the others of their role, and on energy counters that disagree
/// with the samples.
Words health_notes(const PointHealth& point);

}  // namespace srtctl::power
