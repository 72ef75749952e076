#include "srtctl/power/package/health_samples.hpp"

#include <map>

#include "srtctl/power/package/table.hpp"

namespace srtctl::power {
namespace {

constexpr std::optional<double> GpuHealth::* kHealthColumns[] = {
    &GpuHealth::sm_clock_mhz,  &GpuHealth::memory_clock_mhz, &GpuHealth::power_limit_w,
    &GpuHealth::temperature_c, &GpuHealth::throttle_reasons, &GpuHealth::energy_mj,
};

}  // namespace

void append_health_row(std::string& rows, std::string_view stamp, const GpuReading& reading) {
  if (std::ranges::none_of(kHealthColumns, [&](auto column) { return (reading.health.*column).has_value(); })) return;
  fmt::format_to(std::back_inserter(rows), "{},{}", stamp, reading.index);
  for (const auto column : kHealthColumns) append_number_cell(rows, reading.health.*column);
  rows += "\r\n";
}

void read_health_samples(const Path& file, const std::function<void(const GpuKey&, const HealthSample&)>& on_sample) {
  enum Column : std::size_t { kTime, kSeq, kHost, kIndex, kFirstValue };
  auto reader = CsvReader::open(file);
  if (!reader || !read_header_version(*reader, {&kHealthHeader, 1})) return;
  std::map<GpuKey, double> last_times;
  while (reader->next()) {
    const Cells cells = reader->cells();
    if (cells.size() != kFirstValue + std::size(kHealthColumns)) continue;
    const auto time = finite_cell(cells[kTime]);
    const auto index = count_cell(cells[kIndex]);
    if (!time || !index) continue;
    auto& [key, last_time] = *last_times.try_emplace({std::string(cells[kHost]), *index}, *time).first;
    if (*time < last_time) continue;
    HealthSample sample{.span = {*time - last_time > kLongestGap ? *time : last_time, *time}};
    last_time = *time;
    for (std::size_t i = 0; i < std::size(kHealthColumns); ++i) {
      const auto value = finite_cell(cells[kFirstValue + i]);
      if (value >= 0.0 && value < kLargestHealthValue) sample.health.*kHealthColumns[i] = value;
    }
    on_sample(key, sample);
  }
}

}  // namespace srtctl::power
