#include "srtctl/power/collect/cpu_page.hpp"

#include "srtctl/power/package/table.hpp"
#include "srtctl/power/prometheus.hpp"

namespace srtctl::power {
namespace {

/// Returns the member of SocketReading that holds this metric, or null if no member does.
std::optional<double> SocketReading::* place_of(const Metric& metric) {
  if (metric.name == kRaplSource.metric) return &SocketReading::watts;
  if (metric.name == kDcgmSource.metric) {
    const std::string field = metric.label("field_id");
    return field.empty() || count_cell(field) == kDcgmCpuPowerField ? &SocketReading::watts : nullptr;
  }
  // Older exporters say `grace`, `cpu` and `sysio`.
  const std::string type = metric.label("type");
  if (is_one_of(type, {"total", "grace"})) return &SocketReading::watts;
  if (is_one_of(type, {"cpu_rail", "cpu"})) return &SocketReading::cpu_rail_watts;
  if (is_one_of(type, {"soc", "sysio"})) return &SocketReading::soc_watts;
  return type == "dram" ? &SocketReading::dram_watts : nullptr;
}

}  // namespace

Result<CpuReading> parse_cpu_page(std::string_view page) {
  std::vector<CpuReading> readings;
  for (const CpuSource& source : kCpuSources) readings.push_back({source});
  TRY(parse_metrics(page, [&](const Metric& metric) {
    CpuReading* reading = find_by(readings, metric.name, [](const CpuReading& r) { return r.source.metric; });
    if (!reading || !std::isfinite(metric.value) || metric.value < 0) return;
    const auto socket = count_cell(metric.label("socket"));
    const auto place = place_of(metric);
    if (socket && place) reading->sockets[*socket].*place = metric.value;
  }));
  for (CpuReading& reading : readings) {
    std::erase_if(reading.sockets, [](const auto& socket) { return !socket.second.watts; });
    if (!reading.sockets.empty()) return std::move(reading);
  }
  return fail("its page has no reading of a whole socket");
}

}  // namespace srtctl::power
