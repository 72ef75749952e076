#include "srtctl/inferencex/job_end.hpp"

#include "srtctl/inferencex/power_artifact.hpp"
#include "srtctl/inferencex/power_package.hpp"
#include "srtctl/results/aiperf.hpp"

namespace srtctl::inferencex {
namespace {

Result<> join_point(const results::Point& point, const plan::Benchmark& benchmark, const record::JobDirectory& job,
                    const power::PackageAudit& package) {
  const Path replay =
      results::replay_folder_of(job.logs() / benchmark.folder() / benchmark.replay_folder, point.concurrency);
  const power::Claim claim{.result = point.marked_result.empty()
                                         ? replay / fmt::format("agentic_power_concurrency_{}.json", point.concurrency)
                                         : job.logs() / point.marked_result,
                           .topology = package.evidence ? power::topology_of(*package.evidence) : power::Topology(),
                           .demands = demands_on(package, benchmark.labels.value_or(plan::Labels()))};
  power::PointAudit audit = power::audit_point(package, power::read_cpu_leg(package.package), claim);
  // srtctl's rules for power are stricter than InferenceX's.
  if (audit.valid() && !point.gpu_watts)
    audit.reasons.push_back({"power_not_measured", "the verdict gives it no power"});
  return record_audit(package, claim, audit, job.logs() / point.result, replay / "power_validation.json",
                      {{"window_source", "aiperf_multinode_custom_benchmark"}});
}

Result<> join_into_aggregates(const power::PackageAudit& source, const plan::Benchmark& benchmark,
                              const record::JobDirectory& job, const std::vector<results::Point>& points) {
  // The audit must judge the cut package, since that is what an export will hold.
  const Path logs = job.scratch() / benchmark.name;
  const power::Package cut{logs / "power", logs, source.package.read_result};
  if (source.evidence) TRY(cut_package(source, points, cut));
  const power::PackageAudit package = source.evidence ? power::audit_package(cut, power::GapPolicy::strict) : source;
  for (const results::Point& point : points) TRY(join_point(point, benchmark, job, package));
  return remove_tree(job.scratch());
}

Result<> add_artifact(const power::PackageAudit& source, const plan::Plan& plan, const plan::Benchmark& benchmark,
                      const record::JobDirectory& job, const std::vector<results::Point>& points) {
  const Listing listing = TRY(listing_of(plan, benchmark, benchmark.labels.value_or(plan::Labels())));
  const PowerArtifact artifact = TRY(write_power_artifact(
      source, points, listing, {.producer_commit = listing.labels.power_producer}, job.root / benchmark.folder()));
  if (artifact.problems.empty()) return {};
  return fail("{} is not whole: {}", artifact.folder, join(artifact.problems, "; "));
}

}  // namespace

Result<> add_power_files(const plan::Plan& plan, const record::JobDirectory& job, const results::Results& results,
                         bool is_completed) {
  if (!plan.telemetry || !plan.telemetry->gpu) return {};
  results::ResultFiles files;
  std::optional<power::PackageAudit> source;
  Result<> outcome;
  for (const plan::Benchmark& benchmark : plan.benchmarks) {
    const bool is_agentx = benchmark.client == plan::Client::agentx;
    std::vector<results::Point> points = results.points_of(benchmark);
    if (is_agentx) std::erase_if(points, [](const results::Point& point) { return point.summary.is_null(); });
    if (points.empty() || !(is_agentx ? benchmark.owes_results : is_completed && plan.telemetry->inferencex_artifact))
      continue;
    if (!source) source = power::audit_package(results::package_of(plan, job, files), power::GapPolicy::strict, true);
    const Result<> added = is_agentx ? join_into_aggregates(*source, benchmark, job, points)
                                     : add_artifact(*source, plan, benchmark, job, points);
    if (outcome) outcome = added;
  }
  return outcome;
}

}  // namespace srtctl::inferencex
