#pragma once

// The audit of one result against its package, by the rules of InferenceX's validator.

#include "srtctl/power/audit/cpu_audit.hpp"
#include "srtctl/power/audit/package_audit.hpp"

namespace srtctl::power {

/// GPUs by role. A role without any is left out.
using Topology = std::map<Role, std::int64_t>;

/// Counts that are not positive are left out.
Topology topology_of(std::int64_t prefill, std::int64_t decode, std::int64_t aggregated);
Topology topology_of(const Evidence& evidence);

/// A result, and what the caller says about the job that made it.
struct Claim {
  Path result;
  Topology topology;
  Demands demands;
};

Findings check_producer(const Json& manifest, const std::string& pin);

struct PointAudit {
  Findings reasons;  // Why the GPU figures may not be published.
  bool package_intact = false;
  BenchmarkResult result;
  std::optional<MarkedWindow> window;  // The window that belongs to the result.
  std::optional<GpuEnergy> energy;
  std::optional<CpuAudit> cpu;

  bool valid() const { return reasons.empty(); }
  bool cpu_valid() const { return cpu && cpu->findings.empty(); }
};

PointAudit audit_point(const PackageAudit& package, const std::optional<CpuLeg>& cpu, const Claim& claim);

}  // namespace srtctl::power
