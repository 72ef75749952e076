#include "srtctl/power/closing.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include "srtctl/base/clock.hpp"
#include "srtctl/base/sha256.hpp"
#include "srtctl/power/audit/health.hpp"
#include "srtctl/power/package/table.hpp"
#include "srtctl/record/window.hpp"

namespace srtctl::power {
namespace {

Result<> interrupt_running_windows(const Package& package, Json& manifest, bool benchmark_reaped) {
  for (const auto& [key, marked] : scan_windows(package, {}).windows) {
    auto window = record::read_window(package.root / marked.file);
    if (!window || window->status != record::WindowStatus::running) continue;
    if (!benchmark_reaped) {
      add_reason_code(manifest, "benchmark_child_reap_timeout");
      continue;
    }
    window->status = record::WindowStatus::interrupted;
    window->reason = "the benchmark ended before this point was complete";
    TRY(record::write_window(package.windows(), *window));
  }
  return {};
}

void store_evidence(Json& manifest, const Package& package, const Evidence& evidence) {
  manifest.edit_members().update(evidence.for_manifest());
  manifest.set("scrape_count",
               std::max(manifest["scrape_count"].integer().value_or(0), evidence.samples.highest_seq + 1));
  if (const auto digest = sha256_of_file(package.samples())) {
    manifest.set("samples_sha256", *digest);
  } else {
    add_reason_code(manifest, "samples_digest_unavailable");
  }
}

}  // namespace

Descriptor claim_package(const Package& package) {
  auto file = open_file(package.samples(), O_WRONLY);
  return file && ::flock(file->get(), LOCK_EX | LOCK_NB) == 0 ? *std::move(file) : Descriptor();
}

Result<PackageAudit> close_package(const Package& package, Json manifest, bool benchmark_reaped) {
  if (!interrupt_running_windows(package, manifest, benchmark_reaped)) add_reason_code(manifest, "collector_exception");
  Evidence evidence = gather_evidence(package, TRY(read_expectations(manifest)),
                                      {.sample_interval = manifest["sample_interval_seconds"].number()});
  store_evidence(manifest, package, evidence);
  manifest.set("stopped_at_unix", unix_now());
  manifest.set("status", final_status(manifest));

  PackageAudit audit = audit_package(package, std::move(manifest), std::move(evidence));
  for (const std::string& code : codes_of(audit.all_failures())) add_reason_code(audit.manifest, code);
  audit.manifest.set("publication_valid", audit.recomputed_verdict());
  TRY(write_json_file(package.manifest(), audit.manifest));
  TRY(write_json_file(package.health_summary(), to_json(assess_health(package, *audit.evidence), audit.simulated())));
  return audit;
}

Result<> close_abandoned_package(const record::JobDirectory& job) {
  const Package package = package_of(job);
  const Descriptor claim = claim_package(package);
  Json manifest = read_json_file(package.manifest()).value_or(Json());
  if (!claim || manifest["producer_implementation"].text() != "srtctl" || !manifest["stopped_at_unix"].is_null()) {
    return {};
  }
  for (const Path& table : {package.samples(), package.health_samples(), package.cpu_samples()}) drop_torn_row(table);
  add_reason_code(manifest, "collector_interrupted");
  TRY(close_package(package, std::move(manifest), true));
  return {};
}

}  // namespace srtctl::power
