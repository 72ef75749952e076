#include "srtctl/power/points.hpp"

#include "srtctl/power/audit/job_audit.hpp"
#include "srtctl/power/probe_results.hpp"

namespace srtctl::power {
namespace {

PointPower power_of(const Result<JobAudit>& audit, int concurrency) {
  if (!audit) return {.reasons = {audit.error().message}};
  const auto found = std::ranges::find(audit->points, concurrency, &PointPower::concurrency);
  return found == audit->points.end() ? PointPower{.reasons = {"the benchmark marked no window"}} : *found;
}

}  // namespace

void add_power_to_points(const plan::Plan& plan, const record::JobDirectory& job, std::vector<record::Point>& points) {
  for (const std::string& straggler : find_stragglers(read_probe_results(job.logs() / kProbeFolder))) {
    for (record::Point& point : points) point.notes.push_back("in the start-up probe, " + straggler);
  }
  if (!plan.measures_power()) return;
  const plan::Telemetry& telemetry = *plan.telemetry;
  const auto audit = audit_job(package_of(plan, job));
  for (record::Point& point : points) {
    const PointPower power = power_of(audit, point.concurrency);
    point.gpu_watts = power.gpu_figure("avg_total_gpu_power_w");
    point.joules_per_output_token = power.gpu_figure("joules_per_output_token");
    point.cpu_watts = power.cpu_watts;
    const bool required = telemetry.required && telemetry.gpu;
    if (required && !power.reasons.empty()) point.valid = false;
    for (const std::string& reason : power.reasons)
      (required ? point.reasons : point.notes).push_back("no power: " + reason);
    append(point.notes, power.notes);
    if (point.gpu_watts && !audit->publishable) {
      point.notes.emplace_back("its power is sound, but a fault elsewhere in the package blocks publication");
    }
  }
}

}  // namespace srtctl::power
