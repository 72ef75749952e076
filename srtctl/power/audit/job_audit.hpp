#pragma once

// Audits every point of a job, with one read of its package. If one window has a fault, the other windows still get
// their figures.

#include "srtctl/power/audit/health.hpp"
#include "srtctl/power/audit/point_audit.hpp"

namespace srtctl::power {

struct PointPower {
  WindowKey window;
  std::string result;  // The result that the window points at. Empty if no window was marked.
  Figures gpu;  // Empty if there are `reasons`. Figures per token are left out if the result has no token counts.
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
  /// Whether a package of these samples and only the sound windows would be publishable.
  bool samples_can_be_published = false;
  Words reasons;  // Why the package cannot be published, apart from the reasons of its points.
  std::vector<PointPower> points;
  std::vector<PointHealth> health;

  Words all_reasons() const;
};

/// Fails if there is no package to judge. The producer is checked only if one is demanded.
Result<JobAudit> audit_job(const Package& package, const Demands& demands = {});
/// Audits a job whose package has just been checked. `audit` must have evidence.
JobAudit audit_job(const PackageAudit& audit, const Demands& demands = {});

Json to_json(const JobAudit& audit);
std::string describe(const JobAudit& audit);

}  // namespace srtctl::power
