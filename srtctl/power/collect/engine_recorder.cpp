#include "srtctl/power/collect/engine_recorder.hpp"

#include "srtctl/base/csv.hpp"
#include "srtctl/power/prometheus.hpp"

namespace srtctl::power {

Result<std::unique_ptr<EngineRecorder>> EngineRecorder::create(const Path& folder) {
  auto recorder = std::make_unique<EngineRecorder>();
  recorder->table_ =
      TRY(TableWriter::create(folder / "engine_metrics.csv", "timestamp_unix,step,hostname,metric,labels,value"));
  return recorder;
}

Yield EngineRecorder::record(const PageOrigin& origin, const Scrape& scrape) {
  if (!scrape.response.ok()) return {.shortfall = scrape.response.describe()};
  const std::string source = spreadsheet_cell(origin.step) + "," + spreadsheet_cell(origin.host);
  const std::string time = format_float(scrape.time);
  std::string key;
  const auto parsed = parse_metrics(scrape.response.body, [&](const Metric& metric) {
    if (std::isnan(metric.value)) return;
    key.assign(source).append(",").append(metric.name).append(",").append(metric.label_text);
    const auto [last, is_new] = last_values_.try_emplace(key, metric.value);
    if (std::exchange(last->second, metric.value) == metric.value && !is_new) return;
    fmt::format_to(std::back_inserter(table_.pending()), "{},{},{},{},{}\r\n", time, source, metric.name,
                   csv_cell(metric.label_text), metric.value);
  });
  return {true, parsed ? "" : parsed.error().message};
}

}  // namespace srtctl::power
