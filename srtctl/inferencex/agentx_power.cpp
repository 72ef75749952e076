#include "srtctl/inferencex/agentx_power.hpp"

#include "srtctl/inferencex/power_package.hpp"
#include "srtctl/power/audit/outputs.hpp"
#include "srtctl/results/aiperf.hpp"
#include "srtctl/results/layout.hpp"

namespace srtctl::inferencex {
namespace {

Result<> join_point(const results::Point& point, const plan::Benchmark& benchmark, const record::JobDirectory& job,
                    const power::PackageAudit& package) {
  const Path replay =
      results::replay_folder_of(job.logs() / benchmark.folder() / benchmark.replay_folder, point.concurrency);
  const std::string demanded = benchmark.labels ? benchmark.labels->power_producer : "";
  const power::Claim claim{
      .result = point.marked_result.empty()
                    ? replay / fmt::format("agentic_power_concurrency_{}.json", point.concurrency)
                    : job.logs() / point.marked_result,
      .topology = package.evidence ? power::topology_of(*package.evidence) : power::Topology(),
      .demands = {.producer_commit = demanded.empty() ? package.manifest["producer_git_commit"].text() : demanded}};
  power::PointAudit audit = power::audit_point(package, power::read_cpu_leg(package.package), claim);
  // srtctl's rules for power are stricter than InferenceX's.
  if (audit.valid() && !point.gpu_watts)
    audit.reasons.push_back({"power_not_measured", "the verdict gives it no power"});
  power::patch_aggregate(job.logs() / point.result, package, audit);
  Json sidecar = power::sidecar_of(package, claim, audit);
  sidecar.set("telemetry_source", "LOGS/power");
  sidecar.set("benchmark_result", claim.result.filename().native());
  sidecar.set("window_source", "aiperf_multinode_custom_benchmark");
  return power::write_sidecar(replay / "power_validation.json", sidecar);
}

}  // namespace

Result<> join_power_into_aggregates(const plan::Plan& plan, const record::JobDirectory& job,
                                    const results::Results& results) {
  if (!plan.telemetry || !plan.telemetry->gpu) return {};
  results::ResultFiles files;
  std::optional<power::PackageAudit> source;
  for (const plan::Benchmark& benchmark : plan.benchmarks) {
    if (benchmark.client != plan::Client::agentx || !benchmark.owes_results) continue;
    std::vector<results::Point> points = results.points_of(benchmark);
    std::erase_if(points, [](const results::Point& point) { return point.summary.is_null(); });
    if (points.empty()) continue;
    if (!source) source = power::audit_package(results::package_of(plan, job, files), power::GapPolicy::strict, true);
    // The audit must judge the cut package, since that is what an export will hold.
    const Path logs = job.scratch() / benchmark.name;
    const power::Package cut = results::package_at(logs / "power", logs, files);
    if (source->evidence) TRY(cut_package(*source, points, cut));
    const power::PackageAudit package =
        source->evidence ? power::audit_package(cut, power::GapPolicy::strict) : *source;
    for (const results::Point& point : points) TRY(join_point(point, benchmark, job, package));
    TRY(remove_tree(job.scratch()));
  }
  return {};
}

}  // namespace srtctl::inferencex
