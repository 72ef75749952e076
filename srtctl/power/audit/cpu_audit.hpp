#pragma once

// Audits the CPU samples, which are called the CPU leg. They are judged separately from the GPU samples.

#include <set>

#include "srtctl/power/audit/figures.hpp"
#include "srtctl/power/package/cpu_samples.hpp"

namespace srtctl::power {

/// The package format supports only Grace nodes, which have two sockets.
constexpr int kSocketsPerHost = 2;
constexpr CpuKind kHeadlineKinds[] = {CpuKind::module, CpuKind::grace_socket, CpuKind::dcgm_cpu_rail};

struct CpuLeg {
  Json manifest;
  CpuSamples samples;
};

/// Nothing if the package has no `cpu/`.
std::optional<CpuLeg> read_cpu_leg(const Package& package);

/// What the caller demands of a package.
struct Demands {
  std::string producer_commit;
  std::string cpu_source;  // Empty if no source is demanded.
  GapPolicy gap_policy = GapPolicy::strict;
};

struct CpuAudit {
  Findings findings;
  std::optional<CpuKind> kind;
  std::optional<std::string> source;
  std::size_t expected_sockets = 0;
  std::size_t observed_sockets = 0;
  std::int64_t row_count = 0;
  Json::Object largest_gaps;  // By `host/socket<n>/<kind>`.
  Json::Object joules;
  Figures figures;
};

/// The CPU audit takes its hosts and its window from the GPU audit. Either pointer may be null. Returns nothing if the
/// package has no CPU leg and none is expected.
std::optional<CpuAudit> audit_cpu(const std::optional<CpuLeg>& leg, const Evidence* evidence, const WindowAudit* window,
                                  const Demands& demands);

/// The average watts of all sockets of `hosts` together, whatever their number and their kind of sensor.
Result<double> average_cpu_watts(const CpuSamples& samples, const std::set<std::string>& hosts, TimeSpan window,
                                 GapPolicy policy);

}  // namespace srtctl::power
