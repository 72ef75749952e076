#include "srtctl/report/power_artifact.hpp"

#include "srtctl/bench/aggregate.hpp"
#include "srtctl/power/audit/outputs.hpp"
#include "srtctl/record/result.hpp"

namespace srtctl::report {
namespace {

Result<> copy_into_artifact(const Path& source, const Path& target) {
  TRY(make_directories(target.parent_path()));
  std::error_code error;
  using enum std::filesystem::copy_options;
  if (path_exists(source)) std::filesystem::copy(source, target, recursive | copy_symlinks, error);
  if (error) return fail("cannot copy {} to {}: {}", source, target, error.message());
  return {};
}

Result<> copy_package(const power::PackageAudit& audit, const power::Package& copy) {
  TRY(copy_into_artifact(audit.package.root, copy.root));
  for (const auto& [key, window] : audit.evidence->scan.windows) {
    TRY(copy_into_artifact(audit.package.logs / window.result_path, copy.logs / window.result_path));
  }
  TRY(write_file(copy.root / "power-producer-sha.txt", audit.manifest["producer_git_commit"].text() + "\n"));
  const std::string& digest = audit.manifest["dcgm_exporter"]["container_image_sha256"].text();
  return digest.empty() ? Result<>() : write_file(copy.root / "exporter-image.sha256", digest + "\n");
}

/// Writes the result, its aggregate and its sidecar. Fails too if the point's power is not valid.
Result<> add_artifact_point(const power::PackageAudit& audit, const std::optional<power::CpuLeg>& cpu,
                            const Path& original, const Path& folder, const TextMap& environment, power::Claim claim) {
  const bench::GatheredResult gathered = TRY(bench::gather_for_inferencex(original, environment));
  claim.result = folder / (gathered.stem + ".json");
  TRY(copy_into_artifact(original, claim.result));
  const Path aggregate = folder / ("agg_" + gathered.stem + ".json");
  const Json summary = TRY(record::read_result_summary(original));
  TRY(write_json_file(aggregate, TRY(bench::inferencex_aggregate(summary, gathered.environment))));

  power::PointAudit point = power::audit_point(audit, cpu, claim);
  power::patch_aggregate(aggregate, audit, point);
  Json sidecar = power::sidecar_of(audit, claim, point);
  sidecar.set("telemetry_source", "LOGS/power");
  sidecar.set("benchmark_result", claim.result.filename().native());
  TRY(power::write_sidecar(power::sidecar_path_for(claim.result), sidecar));
  if (!point.valid()) return fail("{}", point.reasons[0].text);
  if (!claim.demands.cpu_source.empty() && !point.cpu_valid()) return fail("{}", point.cpu->findings[0].text);
  return {};
}

}  // namespace

Result<PowerArtifact> write_power_artifact(const power::Package& package, const Path& parent,
                                           const TextMap& environment, const power::Demands& demands) {
  const std::string name = environment.get("RESULT_FILENAME");
  if (name.empty() || contains(name, "/")) {
    return fail("RESULT_FILENAME must be set to a file name: it names the artifact and the results in it");
  }
  PowerArtifact artifact{parent / ("power_audit_" + name)};
  if (path_exists(artifact.folder)) return fail("{} exists", artifact.folder).help("remove it, or name another folder");
  const power::PackageAudit audit = power::audit_package(package, demands.gap_policy);
  if (!audit.evidence) return fail("{}", audit.unreadable->text);
  TRY(copy_package(audit, {artifact.folder / "LOGS/power", artifact.folder / "LOGS"}));

  const std::optional<power::CpuLeg> cpu = power::read_cpu_leg(package);
  power::Claim claim{.topology = power::topology_of(*audit.evidence), .demands = demands};
  if (demands.producer_commit.empty()) claim.demands.producer_commit = power::own_commit().text();
  for (const power::WindowAudit& window : audit.evidence->windows) {
    const Result<> added = window.result ? add_artifact_point(audit, cpu, package.logs / window.window->result_path,
                                                              artifact.folder, environment, claim)
                                         : fail("{}", window.findings[0].text);
    if (!added)
      artifact.problems.push_back(fmt::format("concurrency {}: {}", window.key.concurrency, added.error().message));
  }
  return artifact;
}

Result<> write_planned_power_artifact(const plan::Plan& plan, const record::JobDirectory& job, TextMap environment) {
  if (!plan.telemetry || !plan.telemetry->inferencex_artifact) return {};
  environment.update(plan.environment);
  const power::Package package = power::package_of(plan, job);
  const PowerArtifact artifact = TRY(
      write_power_artifact(package, job.root, environment, {.producer_commit = environment.get("POWER_PRODUCER_SHA")}));
  if (artifact.problems.empty()) return {};
  return fail("{} is not whole: {}", artifact.folder, join(artifact.problems, "; "));
}

}  // namespace srtctl::report
