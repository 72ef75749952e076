#include "srtctl/power/audit/job_audit.hpp"

#include <cmath>

#include "srtctl/base/figures.hpp"
#include "srtctl/base/terminal.hpp"

namespace srtctl::power {
namespace {

Findings package_faults(const PackageAudit& audit, const Demands& demands) {
  Findings faults = audit.failures;
  if (!demands.producer_commit.empty()) append(faults, check_producer(audit.manifest, demands.producer_commit));
  if (faults.empty() && audit.stored_verdict() != audit.recomputed_verdict()) {
    faults.push_back({"", "the manifest's publication_valid is not what its files show"});
  }
  return faults;
}

PointPower measure_gpus(const Evidence& evidence, const WindowAudit& window, const Findings& package_faults) {
  PointPower point{window.key, window.window ? Path(window.window->result_path).lexically_normal() : ""};
  for (const Finding& finding : window.findings) point.reasons.push_back(finding.text);
  if (!point.reasons.empty()) return point;
  for (const Finding& fault : package_faults) {
    if (fault.spoils_figures) point.reasons.push_back(fault.text);
  }
  for (const Finding& finding : window.result->findings) {
    (window.result->span ? point.notes : point.reasons).push_back(finding.text);
  }
  if (!point.reasons.empty()) return point;
  for (const auto& [key, value] : integrate_gpus(evidence, *window.result).figures) {
    const bool lacks_count =
        key == "joules_per_total_token" && !(window.result->input_tokens && window.result->output_tokens);
    if (std::isfinite(value) && !lacks_count) point.gpu.append(key, value);
  }
  return point;
}

void measure_cpus(const CpuLeg& leg, TimeSpan window, GapPolicy gap_policy, PointPower& point) {
  std::set<std::string> hosts;
  for (const auto& [host, tally] : leg.manifest["nodes"].members()) hosts.insert(host);
  if (const auto watts = average_cpu_watts(leg.samples, hosts, window, gap_policy)) {
    point.cpu_watts = *watts;
  } else {
    point.notes.push_back("no CPU power: " + watts.error().message);
  }
}

bool meets_cpu_demand(const std::optional<CpuLeg>& leg, const Evidence& evidence, const WindowAudit& window,
                      const Demands& demands, PointPower& point) {
  if (demands.cpu_source.empty()) return true;
  const Findings findings = audit_cpu(leg, &evidence, &window, demands)->findings;
  for (const Finding& finding : findings) point.notes.push_back("CPU power is not valid: " + finding.text);
  return findings.empty();
}

JobAudit audit_cpu_only_job(const Package& package, const CpuLeg& leg, GapPolicy gap_policy) {
  JobAudit job{.simulated = leg.manifest["simulated"] == Json(true), .reasons = {"the job measured no GPU power"}};
  for (const MarkedWindow& window : marked_windows(package)) {
    if (!window.completed() || window.span.length() <= 0) continue;
    measure_cpus(leg, window.span, gap_policy, job.points.emplace_back(PointPower{window.key}));
  }
  return job;
}

}  // namespace

Words JobAudit::all_reasons() const {
  Words all = reasons;
  for (const PointPower& point : points) {
    for (const std::string& reason : point.reasons) {
      if (!has(reasons, reason)) all.push_back(fmt::format("{}: {}", point.window.point().describe(), reason));
    }
  }
  return all;
}

Result<JobAudit> audit_job(const Package& package, const Demands& demands) {
  if (!path_exists(package.manifest()) && !path_exists(package.samples())) {
    if (const auto cpu = read_cpu_leg(package)) return audit_cpu_only_job(package, *cpu, demands.gap_policy);
  }
  PackageAudit audit = audit_package(package, demands.gap_policy, true);
  if (!audit.evidence) return fail("{}", audit.unreadable->text);
  if (!has_its_own_samples(audit))
    audit.failures.push_back({"", "samples.csv has changed since the package was closed"});
  return audit_job(audit, demands);
}

JobAudit audit_job(const PackageAudit& audit, const Demands& demands) {
  const Evidence& evidence = *audit.evidence;
  const std::optional<CpuLeg> cpu = read_cpu_leg(audit.package);
  const Findings faults = package_faults(audit, demands);
  JobAudit job{.simulated = audit.simulated(),
               .publishable = faults.empty() && audit.recomputed_verdict() == true,
               // Each refused window file adds one fault. So equal counts mean that there are no other faults.
               .samples_can_be_published = faults.size() == evidence.scan.errors.size(),
               .health = assess_health(audit.package, evidence)};
  for (const Finding& fault : faults) job.reasons.push_back(fault.text);
  for (const WindowAudit& window : evidence.windows) {
    PointPower& point = job.points.emplace_back(measure_gpus(evidence, window, faults));
    if (cpu && window.result && window.result->span)
      measure_cpus(*cpu, *window.result->span, demands.gap_policy, point);
    if (!meets_cpu_demand(cpu, evidence, window, demands, point)) job.publishable = false;
    const PointHealth* condition = find_by(job.health, window.key.point(), &PointHealth::id);
    if (!condition) continue;
    append(point.notes, condition->notes);
    if (condition->faults.empty()) continue;
    append(point.reasons, condition->faults);
    point.gpu = {};
    job.publishable = false;
  }
  return job;
}

Json to_json(const JobAudit& audit) {
  Json::Array points;
  for (const PointPower& point : audit.points) {
    const record::PointId id = point.window.point();
    points.emplace_back(
        Json::Object{{"benchmark", id.benchmark},
                     {"concurrency", id.concurrency},
                     {"repeat", id.repeat},
                     {"power_valid", !point.gpu.empty()},
                     {"reasons", point.reasons},
                     {"notes", point.notes},
                     {"metrics", figures_to_json(point.gpu)},
                     {"avg_total_cpu_power_w", point.cpu_watts ? rounded(*point.cpu_watts, 6) : Json()}});
  }
  return Json::Object{{"simulated", audit.simulated},
                      {"publishable", audit.publishable},
                      {"reasons", audit.reasons},
                      {"points", points}};
}

std::string describe(const JobAudit& audit) {
  std::vector<Words> rows;
  std::string remarks;
  for (const std::string& reason : audit.reasons) remarks += printable(reason) + "\n";
  for (const PointPower& point : audit.points) {
    rows.push_back({point.window.point().cell(), figure_cell(point.gpu_figure("avg_total_gpu_power_w"), 1),
                    figure_cell(point.gpu_figure("avg_power_w"), 1), figure_cell(point.cpu_watts, 1),
                    figure_cell(point.gpu_figure("joules_per_output_token"), 3), point.gpu.empty() ? "no" : "yes"});
    for (const Words* lines : {&point.reasons, &point.notes}) {
      for (const std::string& line : *lines) {
        if (!has(audit.reasons, line))
          remarks += fmt::format("{}: {}\n", point.window.point().describe(), printable(line));
      }
    }
  }
  const char* verdict = audit.publishable ? "The package passes the audit." : "The package may not be published.";
  return fmt::format("{}\n{}{}{}\n",
                     format_table({"concurrency", "GPU W", "W per GPU", "CPU W", "J per token", "valid"}, rows),
                     remarks, verdict, audit.simulated ? " It is simulated: its figures measure nothing." : "");
}

}  // namespace srtctl::power
