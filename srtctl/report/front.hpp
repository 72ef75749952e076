#pragma once

// The Pareto front: the set-ups that no other beats both in what a GPU delivers and in the speed that a user sees.

#include "srtctl/base/statistics.hpp"
#include "srtctl/report/job.hpp"
#include "srtctl/results/metrics.hpp"

namespace srtctl::report {

/// One job's valid measurements at one concurrency. Its figures are their means, so no lucky repeat stands on a front.
struct Setting {
  const ReportedJob* job = nullptr;
  std::vector<const results::Point*> repeats;

  const results::Point& first() const { return *repeats.front(); }
  Sample sample(results::Metric metric) const;
};

std::vector<Setting> settings_measured_by(const ReportedJob& job);

/// "Qwen3-8B · 1024 in, 128 out". Only points of one workload share a front.
std::string workload_of(const ReportedJob& job, const results::Point& point);

struct Front {
  std::string workload;
  results::Metric metric;        // What is set against the speed.
  std::vector<Setting> members;  // The slowest first.
};

/// One for each workload. Settings whose median TTFT is above the limit are left out. Throughput per GPU stands back
/// for total throughput in a workload whose GPUs are not known.
std::vector<Front> fronts_of(const std::vector<ReportedJob>& jobs, std::optional<double> max_ttft_ms,
                             results::Metric metric = results::Metric::total_per_gpu);

/// For the terminal. Empty if no front has a member.
std::string describe(const std::vector<Front>& fronts, std::optional<double> max_ttft_ms);

}  // namespace srtctl::report
