#include "srtctl/report/front.hpp"

#include "srtctl/base/terminal.hpp"

namespace srtctl::report {
namespace {

using results::Metric;

std::vector<Setting> unbeaten(const std::vector<Setting>& settings, Metric metric) {
  std::vector<std::pair<std::pair<double, double>, const Setting*>> places;
  for (const Setting& setting : settings) {
    const Sample speed = setting.sample(Metric::tokens_per_second_per_user);
    const Sample yield = setting.sample(metric);
    if (speed.count > 0 && yield.count > 0) places.push_back({{speed.mean, yield.mean}, &setting});
  }
  std::ranges::sort(places, std::greater());
  std::vector<Setting> front;
  std::pair<double, double> last{0, -1};
  for (const auto& [place, setting] : places) {
    if (place.second <= last.second && place != last) continue;
    front.push_back(*setting);
    last = place;
  }
  std::ranges::reverse(front);
  return front;
}

}  // namespace

std::vector<double> Setting::figures(Metric metric) const {
  std::vector<double> values;
  for (const results::Point* point : repeats) {
    if (const auto value = figure_of(*point, metric)) values.push_back(*value);
  }
  return values;
}

std::vector<Setting> settings_measured_by(const ReportedJob& job) {
  std::vector<Setting> settings;
  const auto key_of = [](const results::Point& point) {
    return std::tie(point.benchmark, point.concurrency, point.isl, point.osl);
  };
  for (const results::Point& point : job.points) {
    if (!point.valid) continue;
    auto setting =
        std::ranges::find_if(settings, [&](const Setting& known) { return key_of(known.first()) == key_of(point); });
    if (setting == settings.end()) setting = settings.insert(setting, {&job});
    setting->repeats.push_back(&point);
  }
  return settings;
}

std::string workload_of(const ReportedJob& job, const results::Point& point) {
  const std::string named = point.benchmark == record::kSoleBenchmark ? "" : point.benchmark;
  Words parts{job.model, point.isl && point.osl ? fmt::format("{} in, {} out", *point.isl, *point.osl) : named,
              job.simulated ? "simulated" : ""};
  std::erase(parts, "");
  return join(parts, " · ");
}

std::vector<Front> fronts_of(const std::vector<ReportedJob>& jobs, std::optional<double> max_ttft_ms, Metric metric) {
  OrderedMap<std::vector<Setting>> candidates;
  for (const ReportedJob* job : jobs_that_count(jobs)) {
    for (Setting& setting : settings_measured_by(*job)) {
      const Sample ttft = setting.sample(Metric::median_ttft_ms);
      std::vector<Setting>& rivals = candidates[workload_of(*job, setting.first())];
      const bool has_failed_probe = std::ranges::any_of(
          setting.repeats, [](const results::Point* point) { return point->withheld && point->attainment; });
      if (!has_failed_probe && (!max_ttft_ms || (ttft.count > 0 && ttft.mean <= max_ttft_ms)))
        rivals.push_back(std::move(setting));
    }
  }
  std::vector<Front> fronts;
  for (const auto& [workload, settings] : candidates) {
    const bool knows_gpus =
        std::ranges::any_of(settings, [](const Setting& setting) { return setting.first().working_gpus.has_value(); });
    const Metric used =
        metric == Metric::total_tokens_per_second_per_gpu && !knows_gpus ? Metric::total_tokens_per_second : metric;
    fronts.push_back({workload, used, unbeaten(settings, used)});
  }
  return fronts;
}

std::string describe(const std::vector<Front>& fronts, std::optional<double> max_ttft_ms) {
  const std::string limit = max_ttft_ms ? fmt::format(", with a median TTFT of at most {:g} ms", *max_ttft_ms) : "";
  std::string text;
  for (const Front& front : fronts) {
    if (front.members.empty() && !max_ttft_ms) continue;
    std::vector<Words> rows;
    for (const Setting& member : front.members) {
      rows.push_back({member.job->id, member.job->full_name(), member.job->topology,
                      record::PointId{member.first().benchmark, member.first().concurrency}.cell(),
                      member.sample(front.metric).cell(0), member.sample(Metric::tokens_per_second_per_user).cell(1),
                      member.sample(Metric::median_ttft_ms).cell(1), member.first().bottleneck});
    }
    const Words heading{
        "job",        "name",    "workers",   "concurrency", std::string(entry_of(front.metric).heading),
        "tok/s/user", "TTFT ms", "bottleneck"};
    text += fmt::format("The Pareto front of {}{}:\n{}\n", printable(front.workload), limit,
                        rows.empty() ? "no point qualifies\n" : format_table(heading, rows));
  }
  return text;
}

}  // namespace srtctl::report
