#pragma once

// The Pareto front: the settings that no other setting beats in both throughput per GPU and speed per user.

#include "srtctl/base/statistics.hpp"
#include "srtctl/report/job.hpp"
#include "srtctl/results/metrics.hpp"

namespace srtctl::report {

/// One job's valid measurements at one concurrency. Its figures are their means, so one lucky repeat cannot reach the
/// front.
struct Setting {
  const ReportedJob* job = nullptr;
  std::vector<const results::Point*> repeats;

  const results::Point& first() const { return *repeats.front(); }
  std::vector<double> figures(results::Metric metric) const;
  Sample sample(results::Metric metric) const { return sample_of(figures(metric)); }
};

std::vector<Setting> settings_measured_by(const ReportedJob& job);

/// "Qwen3-8B · 1024 in, 128 out". Only points of one workload share a front.
std::string workload_of(const ReportedJob& job, const results::Point& point);

struct Front {
  std::string workload;
  results::Metric metric;        // The metric that is weighed against the speed per user.
  std::vector<Setting> members;  // The slowest first.
};

/// Returns one front for each workload. Settings whose median TTFT is above the limit are left out. If a workload's GPU
/// counts are unknown, total throughput replaces throughput per GPU.
std::vector<Front> fronts_of(const std::vector<ReportedJob>& jobs, std::optional<double> max_ttft_ms,
                             results::Metric metric = results::Metric::total_tokens_per_second_per_gpu);

/// Formats the fronts for the terminal. Returns an empty text if no front has a member.
std::string describe(const std::vector<Front>& fronts, std::optional<double> max_ttft_ms);

}  // namespace srtctl::report
