#include "srtctl/inferencex/power_artifact.hpp"

#include "srtctl/base/version.hpp"
#include "srtctl/inferencex/aggregate.hpp"
#include "srtctl/inferencex/power_package.hpp"
#include "srtctl/power/audit/outputs.hpp"

namespace srtctl::inferencex {
namespace {

/// Writes the files of each point, beside the package that has been cut for those points.
struct ArtifactWriter {
  const Listing& listing;
  const Path& folder;
  const power::PackageAudit& package;
  power::Claim claim;
  std::optional<power::CpuLeg> cpu = power::read_cpu_leg(package.package);

  /// Writes the result, its aggregate and its sidecar. Fails too if the point's power is not valid.
  Result<> add(const results::Point& point, const Path& original, const std::string& stem) {
    claim.result = folder / listing.name_of(stem + ".json");
    TRY(copy_tree(original, claim.result));
    const Path aggregate = folder / listing.name_of("agg_" + stem + ".json");
    TRY(write_json_file(aggregate, TRY(aggregate_of(point, listing))));

    power::PointAudit audit = power::audit_point(package, cpu, claim);
    if (audit.cpu_valid() && !point.cpu_watts) {
      audit.cpu->findings.push_back({"cpu_reading_implausible", join(point.notes, "; ")});
      audit.cpu->figures = {};
    }
    TRY(record_audit(package, claim, audit, aggregate,
                     folder / listing.name_of(power::sidecar_path_for(stem + ".json").native())));
    if (!point.gpu_watts) return fail("it has no power figures: {}", join(point.notes, "; "));
    if (listing.simulated) return {};  // A rehearsal succeeds although its power is never valid.
    if (!audit.valid()) return fail("{}", audit.reasons[0].text);
    if (!claim.demands.cpu_source.empty() && !audit.cpu_valid()) return fail("{}", audit.cpu->findings[0].text);
    return {};
  }
};

/// Returns the points that a package's own windows show, by the name of their benchmark's folder.
OrderedMap<std::vector<results::Point>> points_of_windows(const power::Package& package, const power::JobAudit& audit) {
  OrderedMap<std::vector<results::Point>> points;
  for (const power::PointPower& power : audit.points) {
    const record::PointId id = power.window.point();
    results::Point point = power.result.empty()
                               ? results::point_without_result(id, power.reasons.at(0))
                               : results::point_of(id, power.result, package.read_result(package.logs / power.result));
    point.gpu_watts = power.gpu_figure("avg_total_gpu_power_w");
    point.cpu_watts = power.cpu_watts;
    append(point.notes, power.reasons);
    points[power.window.benchmark].push_back(std::move(point));
  }
  return points;
}

plan::GpuCounts gpus_of_package(const power::Evidence& evidence) {
  power::Topology roles = power::topology_of(evidence);
  return {.prefill = static_cast<int>(roles[power::Role::prefill]),
          .decode = static_cast<int>(roles[power::Role::decode]),
          .working = static_cast<int>(evidence.roles.size())};
}

}  // namespace

Result<PowerArtifact> write_power_artifact(const power::PackageAudit& source, const std::vector<results::Point>& points,
                                           const Listing& listing, const power::Demands& demands, const Path& parent) {
  PowerArtifact artifact{parent / listing.name_of("power_audit_" + listing.labels.result_name)};
  if (path_exists(artifact.folder)) return fail("{} exists", artifact.folder).help("remove it, or name another folder");
  const std::vector<results::Point> published = points_to_publish(points);
  const Path logs = artifact.folder / listing.name_of("LOGS");
  const power::Package cut{logs / "power", logs, source.package.read_result};
  TRY(cut_package(source, published, cut));

  const power::PackageAudit audit = power::audit_package(cut, demands.gap_policy);
  ArtifactWriter writer{
      listing, artifact.folder, audit, {.topology = power::topology_of(*source.evidence), .demands = demands}};
  if (demands.producer_commit.empty()) writer.claim.demands.producer_commit = build_commit();
  const auto note = [&](const results::Point& point, const std::string& problem) {
    artifact.problems.push_back(fmt::format("{}: {}", point.id().describe(), problem));
  };
  for (const results::Point& point : published) {
    const Result<> added =
        writer.add(point, source.package.logs / point.result, listing.stem_of(point, published.size() == 1));
    if (!added) note(point, added.error().message);
  }
  for (const results::Point& point : points) {
    if (find_by(published, point.concurrency, &results::Point::concurrency)) continue;
    note(point, join(point.valid ? point.notes : point.reasons, ", "));
  }
  return artifact;
}

Result<std::vector<PowerArtifact>> write_power_artifacts(const plan::Plan& plan, const power::Package& package,
                                                         const power::JobAudit& audit, const plan::Labels& labels,
                                                         const power::Demands& demands, const Path& parent) {
  const power::PackageAudit source = power::audit_package(package, demands.gap_policy, true);
  if (!source.evidence) return fail("{}", source.unreadable->text);
  std::vector<PowerArtifact> artifacts;
  for (const auto& [folder, points] : points_of_windows(package, audit)) {
    const plan::Benchmark* planned = plan.find_benchmark(points.front().benchmark);
    Listing listing = TRY(listing_of(plan, planned ? *planned : plan::Benchmark(), labels));
    listing.simulated = source.simulated();
    if (!planned) listing.gpus = gpus_of_package(*source.evidence);
    artifacts.push_back(TRY(write_power_artifact(source, points, listing, demands, parent / folder)));
  }
  return artifacts;
}

power::Demands demands_on(const power::PackageAudit& package, const plan::Labels& labels) {
  return {.producer_commit =
              labels.power_producer.empty() ? package.manifest["producer_git_commit"].text() : labels.power_producer};
}

Result<> record_audit(const power::PackageAudit& package, const power::Claim& claim, power::PointAudit& audit,
                      const Path& aggregate, const Path& sidecar_file, const Json::Object& further_keys) {
  power::patch_aggregate(aggregate, package, audit);
  Json sidecar = power::sidecar_of(package, claim, audit);
  sidecar.edit_members().update(
      {{"telemetry_source", "LOGS/power"}, {"benchmark_result", claim.result.filename().native()}});
  sidecar.edit_members().update(further_keys);
  return power::write_sidecar(sidecar_file, sidecar);
}

}  // namespace srtctl::inferencex
