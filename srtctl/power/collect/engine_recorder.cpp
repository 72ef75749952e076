#include <unordered_map>

#include "srtctl/base/csv.hpp"
#include "srtctl/power/collect/recorder.hpp"
#include "srtctl/power/package/table.hpp"
#include "srtctl/power/prometheus.hpp"

namespace srtctl::power {
namespace {

class EngineRecorder : public Recorder {
 public:
  explicit EngineRecorder(TableWriter table) : table_(std::move(table)) {}

  Yield record(const plan::MetricsPage& origin, const Scrape& scrape) override {
    if (!scrape.response.ok()) return {.shortfall = scrape.response.describe()};
    const std::string source = spreadsheet_cell(origin.step) + "," + spreadsheet_cell(origin.node);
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

  Result<> flush() override { return table_.flush(); }

 private:
  TableWriter table_;
  std::unordered_map<std::string, double> last_values_;
};

}  // namespace

Result<std::unique_ptr<Recorder>> make_engine_recorder(const Path& folder) {
  return std::make_unique<EngineRecorder>(
      TRY(TableWriter::create(folder / "engine_metrics.csv", "timestamp_unix,step,hostname,metric,labels,value")));
}

}  // namespace srtctl::power
