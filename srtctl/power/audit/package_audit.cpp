#include "srtctl/power/audit/package_audit.hpp"

#include "srtctl/base/sha256.hpp"

namespace srtctl::power {
namespace {

/// Compares as `==` does, except that 3 equals 3.0.
bool same_values(const Json& a, const Json& b) {
  if (a.is_number()) return a.number() == b.number();
  if (a.is_array()) return b.is_array() && std::ranges::equal(a.items(), b.items(), same_values);
  if (!a.is_object()) return a == b;
  return b.is_object() && a.members().size() == b.members().size() &&
         std::ranges::all_of(a.members(), [&](const auto& member) {
           return b.contains(member.first) && same_values(member.second, b[member.first]);
         });
}

Findings check_stored_evidence(const Json& manifest, const Evidence& evidence) {
  Findings findings;
  for (const auto& [key, recomputed] : evidence.for_manifest()) {
    if (same_values(recomputed, manifest[key])) continue;
    findings.push_back({"", fmt::format("the manifest's {} is not what the files show", key)});
  }
  if (manifest["scrape_count"].integer() <= evidence.samples.highest_seq) {
    findings.push_back({"", "the manifest's scrape_count is lower than the samples show"});
  }
  const Json& unsynchronised = manifest["clock_sync_failures"];
  if (manifest.contains("clock_sync_failures") && unsynchronised != Json(Json::Array{})) {
    findings.push_back({"clock_sync_unverified",
                        "the clocks of these hosts are not known to be synchronised: " + dump_json(unsynchronised)});
  }
  return findings;
}

}  // namespace

std::optional<bool> PackageAudit::recomputed_verdict() const {
  if (manifest.is_null()) return std::nullopt;
  return evidence && all_failures().empty();
}

Findings PackageAudit::all_failures() const {
  Findings all = failures;
  if (!evidence) return all;
  for (const WindowAudit& audit : evidence->windows) {
    for (const Finding& finding : audit.findings) {
      all.push_back({finding.code, fmt::format("{}: {}", audit.key.point().describe(), finding.text)});
    }
  }
  return all;
}

PackageAudit audit_package(const Package& package, GapPolicy gap_policy, bool honour_sample_loss) {
  const auto without_manifest = [&](const char* code, std::string text) {
    return PackageAudit{.package = package, .unreadable = Finding{code, std::move(text)}};
  };
  if (!is_folder(package.root))
    return without_manifest("power_artifacts_missing", fmt::format("there is no folder {}", package.root));
  if (!path_exists(package.manifest()) || is_folder(package.manifest())) {
    return without_manifest("manifest_missing", fmt::format("there is no {}", package.manifest()));
  }
  auto manifest = read_json_file(package.manifest());
  if (!manifest) return without_manifest("manifest_malformed", manifest.error().message);
  if (!manifest->is_object()) return without_manifest("manifest_malformed", "the manifest is not a JSON object");

  auto expected = read_expectations(*manifest);
  if (!expected) {
    return {.package = package,
            .manifest = *manifest,
            .unreadable = Finding{"manifest_malformed", "in the manifest, " + expected.error().message},
            .failures = check_manifest(*manifest)};
  }
  CoverageRules rules{gap_policy};
  if (honour_sample_loss && has(reason_codes_of(*manifest), "sample_loss_exceeded")) {
    rules.sample_interval = (*manifest)["sample_interval_seconds"].number();
  }
  return audit_package(package, *std::move(manifest), gather_evidence(package, *std::move(expected), rules));
}

PackageAudit audit_package(const Package& package, Json manifest, Evidence evidence) {
  Findings failures = check_manifest(manifest);
  append(failures, evidence.findings);
  append(failures, check_stored_evidence(manifest, evidence));
  return {.package = package,
          .manifest = std::move(manifest),
          .evidence = std::move(evidence),
          .failures = std::move(failures)};
}

bool has_its_own_samples(const PackageAudit& audit) {
  const std::string& digest = audit.manifest["samples_sha256"].text();
  return digest.empty() || sha256_of_file(audit.package.samples()) == digest;
}

}  // namespace srtctl::power
