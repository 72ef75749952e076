#include "srtctl/power/audit/health.hpp"

#include "srtctl/base/json_record.hpp"
#include "srtctl/power/audit/plausibility.hpp"
#include "srtctl/power/package/health_samples.hpp"

namespace srtctl::power {
namespace {

constexpr std::size_t kMostFaultsNamed = 3;

class TimeAverage {
 public:
  void add(std::optional<double> value, double seconds) {
    if (!value) return;
    sum_ += *value * seconds;
    seconds_ += seconds;
  }
  std::optional<double> value() const { return seconds_ > 0 ? std::optional(sum_ / seconds_) : std::nullopt; }

 private:
  double sum_ = 0;
  double seconds_ = 0;
};

void keep_lowest(std::optional<double>& lowest, std::optional<double> value) {
  if (value && (!lowest || value < lowest)) lowest = value;
}

/// One GPU in one window.
struct ConditionTally {
  GpuCondition condition;
  TimeAverage sm_clock;
  TimeAverage memory_clock;

  void add(const GpuHealth& health, double seconds) {
    sm_clock.add(health.sm_clock_mhz, seconds);
    memory_clock.add(health.memory_clock_mhz, seconds);
    keep_lowest(condition.lowest_sm_clock_mhz, health.sm_clock_mhz);
    keep_lowest(condition.power_limit_w, health.power_limit_w);
    condition.highest_temperature_c = std::max(condition.highest_temperature_c, health.temperature_c);
    if (!health.throttle_reasons) return;
    for (const ThrottleReason& reason : kThrottleReasons) {
      condition.throttled_seconds[reason.name] += reason.holds_down(health) ? seconds : 0;
    }
  }
};

struct GpuHistory {
  std::vector<ConditionTally> by_window;
  Curve counter;  // This curve holds millijoules, and not watts.
};

/// The energy counter stays right across a gap in the samples, but it is reset when the driver is reloaded.
std::optional<double> counted_joules(const Curve& counter, TimeSpan window) {
  if (!coverage_of(counter, window, GapPolicy::strict)) return std::nullopt;
  const Curve part = clipped(counter, window);
  if (!std::ranges::is_sorted(part.watts)) return std::nullopt;
  return (part.watts.back() - part.watts.front()) / 1000;
}

std::optional<double> integrated_joules(const GpuSeries* series, TimeSpan window) {
  const auto coverage = series ? coverage_of(series->curve, window, GapPolicy::strict) : std::nullopt;
  return coverage && coverage->gaps_allowed ? std::optional(joules_in(series->curve, window)) : std::nullopt;
}

}  // namespace

std::vector<PointHealth> assess_health(const Package& package, const Evidence& evidence) {
  std::vector<PointHealth> points;
  std::vector<TimeSpan> windows;
  for (const WindowAudit& audit : evidence.windows) {
    if (!audit.result || !audit.result->span) continue;
    windows.push_back(*audit.result->span);
    const record::PointId id = audit.key.point();
    points.push_back({id.benchmark, id.concurrency, id.repeat, windows.back().length()});
  }
  std::map<GpuKey, GpuHistory> histories;
  for (const auto& [key, role] : evidence.roles) {
    histories[key].by_window.assign(windows.size(), {{key.host, key.index, role}});
  }
  read_health_samples(package.health_samples(), [&](const GpuKey& key, const HealthSample& sample) {
    const auto history = histories.find(key);
    if (history == histories.end()) return;
    if (sample.health.energy_mj) history->second.counter.add(sample.span.end, *sample.health.energy_mj);
    for (std::size_t i = 0; i < windows.size(); ++i) {
      const TimeSpan overlap{std::max(sample.span.start, windows[i].start), std::min(sample.span.end, windows[i].end)};
      if (overlap.length() > 0) history->second.by_window[i].add(sample.health, overlap.length());
    }
  });
  for (std::size_t i = 0; i < windows.size(); ++i) {
    for (const auto& [key, history] : histories) {
      const ConditionTally& tally = history.by_window[i];
      GpuCondition& gpu = points[i].gpus.emplace_back(tally.condition);
      gpu.mean_sm_clock_mhz = tally.sm_clock.value();
      gpu.mean_memory_clock_mhz = tally.memory_clock.value();
      gpu.integrated_energy_j = integrated_joules(evidence.samples.find(key), windows[i]);
      gpu.counter_energy_j = counted_joules(history.counter, windows[i]);
      if (!gpu.integrated_energy_j) continue;
      const GpuSensors sensors{evidence.samples.find(key)->curve, history.counter, gpu.power_limit_w,
                               gpu.counter_energy_j};
      const auto doubt =
          points[i].faults.size() < kMostFaultsNamed ? doubt_about_gpu(sensors, windows[i]) : std::nullopt;
      if (doubt) points[i].faults.push_back(fmt::format("{} {}", gpu.describe(), *doubt));
    }
    points[i].notes = health_notes(points[i]);
  }
  return points;
}

Json to_json(const std::vector<PointHealth>& points, bool simulated) {
  return Json::Object{{"format", 1}, {"simulated", simulated}, {"points", record_to_json(points)}};
}

}  // namespace srtctl::power
