#include <map>

#include "srtctl/base/version.hpp"
#include "srtctl/power/collect/cpu_page.hpp"
#include "srtctl/power/collect/recorder.hpp"
#include "srtctl/power/package/manifest.hpp"
#include "srtctl/power/package/table.hpp"

namespace srtctl::power {
namespace {

class CpuRecorder : public Recorder {
 public:
  CpuRecorder(Path manifest, TableWriter samples, const Words& hosts, bool simulated)
      : manifest_(std::move(manifest)), simulated_(simulated), samples_(std::move(samples)) {
    for (const std::string& host : hosts) hosts_[host];
  }

  Yield record(const plan::MetricsPage& origin, const Scrape& scrape) override {
    Tally& tally = hosts_[origin.node];
    const Result<CpuReading> reading =
        scrape.response.ok() ? parse_cpu_page(scrape.response.body) : fail("{}", scrape.response.describe());
    if (!reading) {
      ++tally.errors;
      return {.shortfall = "no CPU power: " + reading.error().message};
    }
    ++tally.scrapes;
    tally.source = reading->source.name;
    tally.sockets = std::max(tally.sockets, reading->sockets.size());
    append_cpu_rows(samples_.pending(), scrape.time, origin.node, *reading);
    return {true, reading->sockets.size() < tally.sockets ? "no CPU power for one of its sockets" : ""};
  }

  Result<> flush() override { return samples_.flush(); }

  Result<> close() override {
    TRY(flush());
    return write_manifest(unix_now());
  }

  Result<> write_manifest(std::optional<double> stopped_at) const {
    Json::Object nodes;
    for (const auto& [host, tally] : hosts_) {
      nodes.append(
          host, Json::Object{
                    {"resolved_mode", tally.source}, {"scrape_count", tally.scrapes}, {"error_count", tally.errors}});
    }
    Json manifest = Json::Object{{"schema_version", 1},
                                 {"producer", "srt-slurm.cpu-power"},
                                 {"producer_git_commit", text_or_null(build_commit())},
                                 {"started_at_unix", started_at_},
                                 {"stopped_at_unix", stopped_at},
                                 {"nodes", nodes}};
    sign_manifest(manifest, simulated_);
    return write_json_file(manifest_, manifest);
  }

 private:
  struct Tally {
    std::string_view source = "unknown";
    std::size_t sockets = 0;  // The most that one scrape has had.
    std::int64_t scrapes = 0;
    std::int64_t errors = 0;
  };

  Path manifest_;
  bool simulated_;
  double started_at_ = unix_now();
  TableWriter samples_;
  std::map<std::string, Tally> hosts_;
};

}  // namespace

Result<std::unique_ptr<Recorder>> make_cpu_recorder(const Path& manifest, const Words& hosts, bool simulated) {
  TableWriter samples = TRY(TableWriter::create(manifest.parent_path() / "samples.csv", cpu_samples_header()));
  auto recorder = std::make_unique<CpuRecorder>(manifest, std::move(samples), hosts, simulated);
  TRY(recorder->write_manifest(std::nullopt));
  return recorder;
}

}  // namespace srtctl::power
