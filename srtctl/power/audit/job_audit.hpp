#pragma once

// Every point of a job, from one read of its package. A fault in one window leaves the others their figures.

#include "srtctl/power/audit/health.hpp"
#include "srtctl/power/audit/point_audit.hpp"

namespace srtctl::power {

struct PointPower {
  WindowKey window;
  std::string result;  // What the window points at; empty if none was marked.
  Figures gpu;         // Empty if there are reasons. Those per token are left out where the result counts none.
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
  Words reasons;  // Why it is not publishable, apart from the reasons of its points.
  std::vector<PointPower> points;
  std::vector<PointHealth> health;

  Words all_reasons() const;
};

/// Fails if there is no package to judge. The producer is checked only if one is demanded.
Result<JobAudit> audit_job(const Package& package, const Demands& demands = {});
/// The same for a package whose files have just been checked, and that has evidence.
JobAudit audit_job(const PackageAudit& audit, const Demands& demands = {});

Json to_json(const JobAudit& audit);
/// For people.
std::string describe(const JobAudit& audit);

}  // namespace srtctl::power
