#include "srtctl/power/collect/gpu_page.hpp"

#include <cmath>
#include <map>

#include "srtctl/power/dcgm_names.hpp"
#include "srtctl/power/package/health_samples.hpp"
#include "srtctl/power/package/table.hpp"
#include "srtctl/power/prometheus.hpp"

namespace srtctl::power {
namespace {

/// A reading that is optional on an exporter's page.
struct Extra {
  std::string_view metric;
  Bounds bounds;
  std::optional<double>& (*place)(GpuReading&);
};

class GpuPageParser {
 public:
  explicit GpuPageParser(const plan::GpuMapping& mapping) : mapping_(mapping) {}

  GpuPage parse(std::string_view text) && {
    if (const auto parsed = parse_metrics(text, [this](const Metric& metric) { take(metric); }); !parsed) {
      return {.findings = {{"endpoint_parse_error", parsed.error().message}}};
    }
    if (!saw_power_) {
      refuse("power_metric_missing",
             fmt::format("its page has no {}{}", mapping_.power_metric,
                         contains(text, dcgm::kRenamedPower)
                             ? "; this exporter has renamed it, so give it a counter file with -f"
                             : ""));
    }
    for (auto& [index, gpu] : gpus_) {
      if (gpu.power_count > 1) refuse("duplicate_power_metric", fmt::format("its page has GPU {} twice", index));
      if (gpu.power_count == 1) page_.readings.push_back(std::move(gpu.reading));
    }
    return std::move(page_);
  }

 private:
  static constexpr Bounds kHealthBounds{0, kLargestHealthValue};
  static constexpr std::size_t kExtraCount = 9;

  struct Gathered {
    GpuReading reading;
    int power_count = 0;
    std::array<bool, kExtraCount> seen{};
  };

  void refuse(const char* code, std::string text) { add_first(page_.findings, {code, std::move(text)}); }

  bool is_instance(const Metric& metric) const {
    return std::ranges::any_of(mapping_.instance_labels, [&](const auto& name) { return !metric.label(name).empty(); });
  }

  void take(const Metric& metric) {
    if (metric.name == mapping_.power_metric) return take_power(metric);
    const auto extra = std::ranges::find(extras_, metric.name, &Extra::metric);
    if (extra == extras_.end() || is_instance(metric)) return;
    const auto index = count_cell(metric.label(mapping_.index_label));
    if (!index) return;
    Gathered& gpu = gpus_[*index];
    const bool repeated = std::exchange(gpu.seen[extra - extras_.begin()], true);
    extra->place(gpu.reading) =
        !repeated && extra->bounds.hold(metric.value) ? std::optional(metric.value) : std::nullopt;
  }

  void take_power(const Metric& metric) {
    saw_power_ = true;
    if (is_instance(metric)) return refuse("mig_instance_unsupported", "it reports MIG instances, not whole GPUs");
    const auto index = count_cell(metric.label(mapping_.index_label));
    if (!index)
      return refuse("gpu_index_missing", fmt::format("a reading has no number in `{}`", mapping_.index_label));
    const std::string identity = metric.label(mapping_.identity_label);
    if (!is_name_cell(trim(identity))) {
      return refuse("gpu_uuid_missing", fmt::format("GPU {} has no label `{}`", *index, mapping_.identity_label));
    }
    if (!std::isfinite(metric.value) || metric.value < 0) {
      return refuse("invalid_power_value", fmt::format("GPU {} reads {} W", *index, metric.value));
    }
    Gathered& gpu = gpus_[*index];
    ++gpu.power_count;
    gpu.reading.index = *index;
    gpu.reading.uuid = trim(identity);
    gpu.reading.watts = metric.value;
  }

  const plan::GpuMapping& mapping_;
  const std::array<Extra, kExtraCount> extras_{{
      {mapping_.utilization_metric, kPercentBounds, [](GpuReading& r) -> auto& { return r.utilization_percent; }},
      {mapping_.sm_active_metric, kFractionBounds, [](GpuReading& r) -> auto& { return r.sm_active; }},
      {mapping_.temperature_metric, kTemperatureBounds, [](GpuReading& r) -> auto& { return r.health.temperature_c; }},
      {dcgm::kSmClock, kHealthBounds, [](GpuReading& r) -> auto& { return r.health.sm_clock_mhz; }},
      {dcgm::kMemoryClock, kHealthBounds, [](GpuReading& r) -> auto& { return r.health.memory_clock_mhz; }},
      {dcgm::kPowerLimit, kHealthBounds, [](GpuReading& r) -> auto& { return r.health.power_limit_w; }},
      {dcgm::kEnergy, kHealthBounds, [](GpuReading& r) -> auto& { return r.health.energy_mj; }},
      {dcgm::kClockReasons, kHealthBounds, [](GpuReading& r) -> auto& { return r.health.throttle_reasons; }},
      {dcgm::kOlderClockReasons, kHealthBounds, [](GpuReading& r) -> auto& { return r.health.throttle_reasons; }},
  }};
  std::map<std::int64_t, Gathered> gpus_;
  bool saw_power_ = false;
  GpuPage page_;
};

}  // namespace

GpuPage parse_gpu_page(std::string_view page, const plan::GpuMapping& mapping) {
  return GpuPageParser(mapping).parse(page);
}

}  // namespace srtctl::power
