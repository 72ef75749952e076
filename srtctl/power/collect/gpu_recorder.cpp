#include "srtctl/power/collect/gpu_recorder.hpp"

#include "srtctl/base/csv.hpp"
#include "srtctl/base/sha256.hpp"
#include "srtctl/power/closing.hpp"
#include "srtctl/power/collect/first_manifest.hpp"
#include "srtctl/power/collect/gpu_page.hpp"
#include "srtctl/power/package/health_samples.hpp"

namespace srtctl::power {

Result<std::unique_ptr<GpuRecorder>> GpuRecorder::create(const plan::Plan& plan, const Package& package) {
  auto recorder = std::make_unique<GpuRecorder>();
  recorder->package_ = package;
  recorder->telemetry_ = *plan.telemetry;
  for (const ExpectedDevice& device : expectations_of(plan).devices) {
    recorder->gpus_by_host_[device.hostname].push_back(device.gpu_index);
  }
  recorder->samples_ = TRY(TableWriter::create(package.samples(), samples_header(plan.telemetry->samples_version)));
  recorder->health_ = TRY(TableWriter::create(package.health_samples(), kHealthHeader));
  recorder->lock_ = claim_package(package);
  recorder->manifest_ = first_manifest(plan);
  // An image is hundreds of megabytes, so it is hashed while the weights load.
  const Path image = recorder->manifest_["dcgm_exporter"]["container_image_resolved"].text();
  if (image.is_absolute()) recorder->image_digest_ = std::async(std::launch::async, sha256_of_file, image);
  TRY(recorder->flush());
  return recorder;
}

Yield GpuRecorder::record(const plan::MetricsPage& origin, const Scrape& scrape) {
  ticks_ = std::max(ticks_, scrape.seq + 1);
  if (!scrape.response.ok()) {
    const bool timed_out = scrape.response.outcome == net::HttpResponse::Outcome::timed_out;
    note_reason(timed_out ? "endpoint_timeout" : "endpoint_http_error");
    return {.shortfall = "no GPU power: " + scrape.response.describe()};
  }
  longest_scrape_ = std::max(longest_scrape_.value_or(0), scrape.duration.count());
  const GpuPage page = parse_gpu_page(scrape.response.body, telemetry_.mapping);
  for (const Finding& finding : page.findings) note_reason(finding.code);

  const std::string stamp = fmt::format("{},{},{}", format_float(scrape.time), scrape.seq, csv_cell(origin.node));
  const std::vector<std::int64_t>& expected = gpus_by_host_.at(origin.node);
  Words missing;
  for (const std::int64_t index : expected) {
    const GpuReading* reading = find_by(page.readings, index, &GpuReading::index);
    if (!reading) {
      missing.push_back(std::to_string(index));
      continue;
    }
    append_sample_row(samples_.pending(), telemetry_.samples_version, stamp, *reading);
    append_health_row(health_.pending(), stamp, *reading);
  }
  if (missing.empty()) return {true};
  return {missing.size() < expected.size(),
          fmt::format("no power for GPU {}: {}", join(missing, ", "),
                      page.findings.empty() ? "the exporter does not list it" : page.findings[0].text)};
}

Result<> GpuRecorder::flush() {
  TRY(samples_.flush());
  TRY(health_.flush());
  if (std::exchange(manifest_changed_, false)) TRY(write_json_file(package_.manifest(), manifest_));
  return {};
}

void GpuRecorder::note_running() {
  manifest_.set("status", "running");
  manifest_changed_ = true;
}

void GpuRecorder::note_reason(std::string_view code) {
  if (has(reason_codes_of(manifest_), code)) return;
  add_reason_code(manifest_, code);
  manifest_changed_ = true;
}

void GpuRecorder::note_unsynchronised_clock(const std::string& host) {
  add_once(manifest_.edit_members()["clock_sync_failures"].edit_items(), Json(host));
  manifest_changed_ = true;
  note_reason("clock_sync_unverified");
}

Result<JobAudit> GpuRecorder::close_and_audit(bool benchmark_reaped) {
  if (!flush()) note_reason("collector_exception");
  manifest_.set("scrape_count", ticks_);
  manifest_.set("max_scrape_duration_seconds", longest_scrape_);
  if (image_digest_.valid()) {
    const auto digest = image_digest_.get();
    if (digest) manifest_.edit_members()["dcgm_exporter"].set("container_image_sha256", *digest);
  }
  return close_package(package_, manifest_, benchmark_reaped);
}

}  // namespace srtctl::power
