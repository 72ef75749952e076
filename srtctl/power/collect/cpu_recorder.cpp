#include "srtctl/power/collect/cpu_recorder.hpp"

#include "srtctl/base/version.hpp"
#include "srtctl/power/collect/cpu_page.hpp"
#include "srtctl/power/package/manifest.hpp"

namespace srtctl::power {

Result<std::unique_ptr<CpuRecorder>> CpuRecorder::create(const Path& manifest, const Words& hosts, bool simulated) {
  auto recorder = std::make_unique<CpuRecorder>();
  recorder->manifest_ = manifest;
  recorder->simulated_ = simulated;
  recorder->samples_ = TRY(TableWriter::create(manifest.parent_path() / "samples.csv", cpu_samples_header()));
  for (const std::string& host : hosts) recorder->hosts_[host];
  TRY(recorder->write_manifest(std::nullopt));
  return recorder;
}

Yield CpuRecorder::record(const PageOrigin& origin, const Scrape& scrape) {
  Tally& tally = hosts_[origin.host];
  const Result<CpuReading> reading =
      scrape.response.ok() ? parse_cpu_page(scrape.response.body) : fail("{}", scrape.response.describe());
  if (!reading) {
    ++tally.errors;
    return {.shortfall = "no CPU power: " + reading.error().message};
  }
  ++tally.scrapes;
  tally.source = reading->source.name;
  tally.sockets = std::max(tally.sockets, reading->sockets.size());
  append_cpu_rows(samples_.pending(), scrape.time, origin.host, *reading);
  return {true, reading->sockets.size() < tally.sockets ? "no CPU power for one of its sockets" : ""};
}

Result<> CpuRecorder::close() {
  TRY(flush());
  return write_manifest(unix_now());
}

Result<> CpuRecorder::write_manifest(std::optional<double> stopped_at) const {
  Json::Object nodes;
  for (const auto& [host, tally] : hosts_) {
    nodes.append(
        host,
        Json::Object{{"resolved_mode", tally.source}, {"scrape_count", tally.scrapes}, {"error_count", tally.errors}});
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

}  // namespace srtctl::power
