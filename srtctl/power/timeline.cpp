#include "srtctl/power/timeline.hpp"

#include "srtctl/power/audit/windows.hpp"
#include "srtctl/power/package/cpu_samples.hpp"
#include "srtctl/power/package/health_samples.hpp"
#include "srtctl/power/package/samples.hpp"

namespace srtctl::power {
namespace {

/// The sum of the curves at the times at which each of them has a sample.
Curve sum_where_complete(const std::vector<const Curve*>& curves) {
  Curve sum;
  for (const double time : curves[0]->times) {
    double watts = 0;
    const bool complete = std::ranges::all_of(curves, [&](const Curve* curve) {
      const auto found = std::ranges::lower_bound(curve->times, time);
      if (found == curve->times.end() || *found != time) return false;
      watts += curve->watts[found - curve->times.begin()];
      return true;
    });
    if (complete) sum.add(time, watts);
  }
  return sum;
}

void add_thinned(Trace& trace, const Curve& curve, std::size_t most_samples) {
  const std::size_t count = curve.times.size();
  const std::size_t stride = (count + most_samples - 1) / most_samples;
  std::size_t first = 0;
  double watts = 0;
  for (std::size_t i = 0; i < count; ++i) {
    watts += curve.watts[i];
    const bool before_gap = i + 1 < count && curve.times[i + 1] - curve.times[i] > kLongestGap;
    if (before_gap) trace.gaps.push_back({curve.times[i], curve.times[i + 1]});
    if (!before_gap && i + 1 < count && i + 1 - first < stride) continue;
    trace.times.push_back((curve.times[first] + curve.times[i]) / 2);
    trace.watts.push_back(std::exchange(watts, 0) / static_cast<double>(i + 1 - first));
    first = i + 1;
  }
}

std::vector<Trace> read_traces(const Package& package, std::size_t most_samples) {
  const Samples gpus = read_samples(package.samples());
  const CpuSamples cpus = read_cpu_samples(package.cpu_samples());
  const Expectations expected = read_json_file(package.manifest()).and_then(read_expectations).value_or(Expectations{});
  std::map<std::pair<std::string, std::string>, std::vector<const Curve*>> groups;
  for (const ExpectedDevice& device : expected.devices) {
    const std::string role(name_of(device.assignments[0].worker_role));
    if (const GpuSeries* series = gpus.find(device.key())) groups[{device.hostname, role}].push_back(&series->curve);
  }
  for (const auto& [key, series] : cpus.sockets) {
    if (const Curve* curve = socket_curve(series)) groups[{key.host, "cpu"}].push_back(curve);
  }
  std::vector<Trace> traces;
  for (const auto& [key, curves] : groups) {
    Trace& trace = traces.emplace_back(Trace{key.first, key.second, static_cast<int>(curves.size())});
    add_thinned(trace, sum_where_complete(curves), std::max<std::size_t>(most_samples, 1));
  }
  return traces;
}

std::vector<Throttling> read_throttling(const Package& package) {
  std::vector<Throttling> stretches;
  std::map<std::pair<GpuKey, std::string_view>, std::size_t> latest;
  read_health_samples(package.health_samples(), [&](const GpuKey& key, const HealthSample& sample) {
    for (const ThrottleReason& reason : kThrottleReasons) {
      if (!reason.holds_down(sample.health)) continue;
      const auto [entry, is_new] = latest.try_emplace({key, reason.name});
      if (!is_new && stretches[entry->second].span.end == sample.span.start) {
        stretches[entry->second].span.end = sample.span.end;
        continue;
      }
      entry->second = stretches.size();
      stretches.push_back({key.host, static_cast<int>(key.index), std::string(reason.name), sample.span});
    }
  });
  return stretches;
}

}  // namespace

Timeline read_timeline(const Package& package, std::size_t most_samples) {
  Timeline timeline{read_traces(package, most_samples), read_throttling(package)};
  for (const MarkedWindow& window : marked_windows(package)) {
    if (window.span.length() > 0) timeline.windows.push_back({window.key.point(), window.span});
  }
  return timeline;
}

}  // namespace srtctl::power
