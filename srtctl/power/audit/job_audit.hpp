#pragma once

// Every point of a job, from one read of its package. A fault in one window leaves the others their figures.

#include "srtctl/power/audit/point_audit.hpp"

namespace srtctl::power {

struct PointPower {
  std::int64_t concurrency = 0;
  Figures gpu;  // Empty if there are reasons. Those per token are left out where the result counts none.
  std::optional<double> cpu_watts;
  Words reasons;  // Why there are no GPU figures.
  Words notes;

  std::optional<double> gpu_figure(std::string_view key) const {
    return gpu.contains(key) ? std::optional(gpu.get(key)) : std::nullopt;
  }
};

struct JobAudit {
  bool simulated = false;
  bool publishable = false;
  Words reasons;  // Why not, apart from those of the points.
  std::vector<PointPower> points;
};

/// Fails if there is no package to judge. The producer is checked only if one is demanded.
Result<JobAudit> audit_job(const Package& package, const Demands& demands = {});

Json to_json(const JobAudit& audit);
/// For people.
std::string describe(const JobAudit& audit);

}  // namespace srtctl::power
