#include <cmath>

#include "srtctl/power/audit/health.hpp"
#include "srtctl/power/package/health_samples.hpp"

namespace srtctl::power {
namespace {

/// The texts about the affected GPUs, the most severe first.
using Cases = std::multimap<double, std::string, std::greater<>>;

/// Adds one note, which describes the worst GPU and counts the other affected GPUs.
void note_worst(const Cases& cases, Words& notes) {
  if (cases.empty()) return;
  notes.push_back(cases.begin()->second);
  if (cases.size() > 1) notes.back() += fmt::format(" (and {})", count_of(cases.size() - 1, "more GPU"));
}

void note_throttling(const PointHealth& point, Words& notes) {
  constexpr double kNotableShare = 0.01;
  for (const ThrottleReason& reason : kThrottleReasons) {
    Cases cases;
    for (const GpuCondition& gpu : point.gpus) {
      const double share = gpu.throttled_seconds.get(reason.name) / point.seconds;
      if (share < kNotableShare) continue;
      const auto& clock = gpu.lowest_sm_clock_mhz;
      cases.emplace(share,
                    fmt::format("{} was throttled ({}) for {:.0f} % of the window{}", gpu.describe(), reason.name,
                                100 * share, clock ? fmt::format(", down to {:.0f} MHz", *clock) : ""));
    }
    note_worst(cases, notes);
  }
}

struct PeerRule {
  std::optional<double> GpuCondition::* quantity;
  std::string_view what;
  std::string_view unit;
  bool (*stands_out)(double value, double usual);
};

constexpr PeerRule kPeerRules[] = {
    {&GpuCondition::mean_sm_clock_mhz, "an SM clock", "MHz", [](double v, double usual) { return v < 0.95 * usual; }},
    {&GpuCondition::mean_memory_clock_mhz, "a memory clock", "MHz",
     [](double v, double usual) { return v < 0.95 * usual; }},
    {&GpuCondition::power_limit_w, "a power limit", "W",
     [](double v, double usual) { return std::abs(v - usual) > 1; }},
    {&GpuCondition::highest_temperature_c, "a temperature", "°C",
     [](double v, double usual) { return v > usual + 15; }},
};

void note_outliers(const PointHealth& point, const PeerRule& rule, Words& notes) {
  std::map<Role, std::vector<double>> peers;
  for (const GpuCondition& gpu : point.gpus) {
    if (const auto value = gpu.*rule.quantity) peers[gpu.role].push_back(*value);
  }
  for (auto& [role, values] : peers) std::ranges::sort(values);
  Cases cases;
  for (const GpuCondition& gpu : point.gpus) {
    const auto value = gpu.*rule.quantity;
    if (!value) continue;
    const double usual = peers[gpu.role][peers[gpu.role].size() / 2];
    if (!rule.stands_out(*value, usual)) continue;
    cases.emplace(std::abs(*value - usual), fmt::format("{0} had {1} of {2:.0f} {4}, its peers {3:.0f} {4}",
                                                        gpu.describe(), rule.what, *value, usual, rule.unit));
  }
  note_worst(cases, notes);
}

void note_counter_disagreement(const PointHealth& point, Words& notes) {
  constexpr double kTolerance = 0.05;
  // Board power is an average over the last second. So in a short window, the counter and the samples may differ
  // although nothing is wrong.
  constexpr double kShortestWindow = 20;
  if (point.seconds < kShortestWindow) return;
  Cases cases;
  for (const GpuCondition& gpu : point.gpus) {
    if (!gpu.counter_energy_j || !gpu.integrated_energy_j) continue;
    const double difference = std::abs(*gpu.counter_energy_j - *gpu.integrated_energy_j);
    if (difference <= kTolerance * *gpu.integrated_energy_j) continue;
    cases.emplace(difference, fmt::format("the energy counter of {} says {:.0f} J, its samples {:.0f} J",
                                          gpu.describe(), *gpu.counter_energy_j, *gpu.integrated_energy_j));
  }
  note_worst(cases, notes);
}

}  // namespace

Words health_notes(const PointHealth& point) {
  Words notes;
  note_throttling(point, notes);
  for (const PeerRule& rule : kPeerRules) note_outliers(point, rule, notes);
  note_counter_disagreement(point, notes);
  return notes;
}

}  // namespace srtctl::power
