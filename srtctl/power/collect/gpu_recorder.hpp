#pragma once

#include <future>
#include <map>

#include "srtctl/plan/plan.hpp"
#include "srtctl/power/audit/job_audit.hpp"
#include "srtctl/power/collect/recorder.hpp"
#include "srtctl/power/package/table.hpp"

namespace srtctl::power {

/// Writes the GPU leg of a package: its manifest, its samples and the GPUs' health.
class GpuRecorder : public Recorder {
 public:
  static Result<std::unique_ptr<GpuRecorder>> create(const plan::Plan& plan, const Package& package);

  bool expects_gpus_on(const std::string& host) const { return gpus_by_host_.contains(host); }

  Yield record(const plan::MetricsPage& origin, const Scrape& scrape) override;
  Result<> flush() override;

  // These notes reach the disk with the next flush().
  void note_running();
  void note_reason(std::string_view code);
  void note_unsynchronised_clock(const std::string& host);

  Result<JobAudit> close_and_audit(bool benchmark_reaped);

 private:
  Package package_;
  plan::Telemetry telemetry_;
  std::map<std::string, std::vector<std::int64_t>> gpus_by_host_;
  Descriptor lock_;
  TableWriter samples_;
  TableWriter health_;
  Json manifest_;
  bool manifest_changed_ = true;
  std::int64_t ticks_ = 0;
  std::optional<double> longest_scrape_;
  std::future<Result<std::string>> image_digest_;
};

}  // namespace srtctl::power
