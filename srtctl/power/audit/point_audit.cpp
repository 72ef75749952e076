#include "srtctl/power/audit/point_audit.hpp"

#include "srtctl/base/sha256.hpp"

namespace srtctl::power {
namespace {

Findings check_verdict(const PackageAudit& audit) {
  Findings reasons;
  const Findings failures = audit.all_failures();
  if (!failures.empty()) reasons.push_back({"package_recompute_invalid", "the package fails its checks"});
  if (audit.stored_verdict() != failures.empty()) {
    reasons.push_back({"producer_verdict_mismatch", "the manifest's publication_valid is not what its files show"});
  }
  return reasons;
}

std::string describe_topology(const Topology& topology) {
  Words parts;
  for (const auto& [role, gpus] : topology) parts.push_back(fmt::format("{} {}", gpus, name_of(role)));
  return join(parts, " and ");
}

/// Whether the heterogeneous groups match the roles. Either no GPU is in a group, or each role has exactly one group of
/// its own.
bool groups_follow_roles(const Evidence& evidence) {
  std::set<std::pair<Role, std::optional<std::int64_t>>> pairs;
  std::set<std::optional<std::int64_t>> groups;
  for (const ExpectedDevice& device : evidence.expected.devices) {
    pairs.emplace(device.assignments[0].worker_role, device.assignments[0].het_group);
    groups.insert(device.assignments[0].het_group);
  }
  if (evidence.groups_conflict) return false;
  if (groups.contains(std::nullopt)) return groups.size() == 1;
  return groups.size() == pairs.size() && pairs.size() == topology_of(evidence).size();
}

Result<> check_topology(const Evidence& evidence, const Topology& claimed) {
  if (claimed.empty()) return fail("no GPUs were claimed for any role");
  if (claimed.contains(Role::agg) && claimed.size() > 1) return fail("aggregated GPUs were claimed beside other roles");
  if (evidence.roles.empty()) return {};
  if (const Topology found = topology_of(evidence); found != claimed) {
    return fail("the package has {} GPUs, not {}", describe_topology(found), describe_topology(claimed));
  }
  if (!groups_follow_roles(evidence)) return fail("the heterogeneous groups do not follow the roles");
  return {};
}

/// Whether `original` holds the same JSON as `copy`, which is known to be JSON.
Result<bool> same_document(const Path& original, const Path& copy) {
  if (TRY(sha256_of_file(original)) == TRY(sha256_of_file(copy))) return true;
  const JsonStyle canonical{.sort_keys = true, .allow_nan = true};
  return dump_json(TRY(read_json_file(original)), canonical) == dump_json(TRY(read_json_file(copy)), canonical);
}

tl::expected<MarkedWindow, Finding> bind_window(const PackageAudit& audit, const BenchmarkResult& result,
                                                const Path& file) {
  const auto refuse = [](const char* code, std::string text) { return tl::unexpected(Finding{code, std::move(text)}); };
  if (!result.is_object) return tl::unexpected(result.findings[0]);
  std::vector<MarkedWindow> matches;
  for (const auto& [key, window] : audit.evidence->scan.windows) {
    if (window.completed() && result.concurrency == static_cast<double>(key.concurrency)) matches.push_back(window);
  }
  if (matches.size() != 1) {
    return refuse("window_for_result_missing",
                  fmt::format("{} completed windows have the result's max_concurrency", matches.size()));
  }
  const MarkedWindow& window = matches[0];
  const std::string original = printable(window.result_path);
  const auto same = same_document(audit.package.logs / window.result_path, file);
  if (!same) return refuse("measurement_window_result_missing", "the window's result " + original + " cannot be read");
  if (!*same) return refuse("result_content_mismatch", "the result differs from the window's own, " + original);
  if (result.findings.empty() && (result.span->start != window.span.start || result.span->end != window.span.end)) {
    return refuse("measurement_window_result_mismatch", "the result's start or end is not its window's");
  }
  return window;
}

/// Finds the result's window. If there is no fault, integrates the power over that window.
void measure_point(const PackageAudit& package, const Claim& claim, PointAudit& point) {
  const Evidence& evidence = *package.evidence;
  const auto topology = check_topology(evidence, claim.topology);
  if (!topology) point.reasons.push_back({"topology_env_mismatch", topology.error().message});
  const auto window = bind_window(package, point.result, claim.result);
  if (!window) return point.reasons.push_back(window.error());
  point.window = *window;
  const WindowAudit* row = evidence.audit_of(window->key);
  if (!point.package_intact || !topology || !point.result.findings.empty() || !row || !row->findings.empty()) return;
  point.energy = integrate_gpus(evidence, point.result);
  if (!all_finite(point.energy->figures)) {
    point.reasons.push_back({"non_finite_power_metric", "a figure is too large to be a number"});
  }
}

}  // namespace

Topology topology_of(std::int64_t prefill, std::int64_t decode, std::int64_t aggregated) {
  Topology topology{{Role::prefill, prefill}, {Role::decode, decode}, {Role::agg, aggregated}};
  std::erase_if(topology, [](const auto& role) { return role.second <= 0; });
  return topology;
}

Topology topology_of(const Evidence& evidence) {
  Topology topology;
  for (const auto& [key, role] : evidence.roles) ++topology[role];
  return topology;
}

Findings check_producer(const Json& manifest, const std::string& pin) {
  const Json& commit = manifest["producer_git_commit"];
  if (pin.empty()) return {{"producer_pin_missing", "no commit of the producer was given to check against"}};
  if (commit.text() == pin) return {};
  return {{"producer_commit_mismatch",
           fmt::format("the package was written by commit {}, not by {}", dump_json(commit), printable(pin))}};
}

PointAudit audit_point(const PackageAudit& package, const std::optional<CpuLeg>& cpu, const Claim& claim) {
  PointAudit point{.result = check_benchmark_result(package.package.read_result(claim.result))};
  if (!package.manifest.is_null()) point.reasons = check_producer(package.manifest, claim.demands.producer_commit);
  if (package.evidence) {
    point.package_intact =
        point.reasons.empty() && package.failures.empty() && package.stored_verdict() == package.recomputed_verdict();
    append(point.reasons, check_verdict(package));
    measure_point(package, claim, point);
  } else {
    point.reasons.push_back(*package.unreadable);
  }
  for (const Finding& finding : point.result.findings) add_first(point.reasons, finding);
  const Evidence* evidence = package.evidence ? &*package.evidence : nullptr;
  const WindowAudit* window = point.window ? evidence->audit_of(point.window->key) : nullptr;
  point.cpu = audit_cpu(cpu, evidence, window, claim.demands);
  if (package.simulated()) {
    // InferenceX's scripts drop our `simulated` key, so these files must not call the power valid.
    const Finding simulated{"simulated", "the package is simulated"};
    point.reasons.push_back(simulated);
    point.energy.reset();
    if (point.cpu) point.cpu->findings.push_back(simulated);
  }
  return point;
}

}  // namespace srtctl::power
