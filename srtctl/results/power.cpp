#include "srtctl/results/power.hpp"

#include "srtctl/power/probe_results.hpp"

namespace srtctl::results {
namespace {

power::PointPower power_of(const Result<power::JobAudit>& audit, const Point& point) {
  if (!audit) return {.reasons = {audit.error().message}};
  const power::PointPower* found = find_where(audit->points, [&](const power::PointPower& power) {
    // A window belongs to the result that it names, even if the two have different repeat numbers.
    return power.window.point() == point.id() && (power.result.empty() || point.result.empty() ||
                                                  power.result == point.result || power.result == point.marked_result);
  });
  return found ? *found : power::PointPower{.reasons = {"the benchmark marked no window"}};
}

}  // namespace

Words add_power(const plan::Plan& plan, const Result<power::JobAudit>& audit, std::vector<Point>& points) {
  const bool required = plan.telemetry->required && plan.telemetry->gpu;
  for (Point& point : points) {
    const power::PointPower power = power_of(audit, point);
    point.gpu_watts = power.gpu_figure("avg_total_gpu_power_w");
    point.joules_per_output_token = power.gpu_figure("joules_per_output_token");
    point.cpu_watts = power.cpu_watts;
    point.lacks_only_power = point.valid && required && !power.reasons.empty();
    for (const std::string& reason : power.reasons) {
      required ? point.reject("no power: " + reason) : point.notes.push_back("no power: " + reason);
    }
    append(point.notes, power.notes);
    if (point.gpu_watts && !audit->samples_can_be_published) {
      point.withheld = point.withheld || required;
      point.notes.emplace_back("its power is sound, but a fault elsewhere in the package blocks publication");
    }
  }
  // A retry that has only an eval left to run marks no window, and has no power to publish.
  if (!plan.telemetry->gpu || points.empty()) return {};
  return audit ? audit->all_reasons() : Words{audit.error().message};
}

void add_probe_notes(const record::JobDirectory& job, std::vector<Point>& points) {
  for (const std::string& straggler : find_stragglers(power::read_probe_results(job.logs() / power::kProbeFolder))) {
    for (Point& point : points) point.notes.push_back("in the start-up probe, " + straggler);
  }
}

}  // namespace srtctl::results
