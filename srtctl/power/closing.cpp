#include "srtctl/power/closing.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include "srtctl/base/clock.hpp"
#include "srtctl/base/sha256.hpp"
#include "srtctl/power/package/table.hpp"
#include "srtctl/record/window.hpp"

namespace srtctl::power {
namespace {

Result<> interrupt_running_windows(const Package& package, Json& manifest, bool benchmark_reaped) {
  for (const MarkedWindow& marked : marked_windows(package)) {
    auto window = record::read_window(package.root / marked.file);
    if (!window || window->status != record::WindowStatus::running) continue;
    if (!benchmark_reaped) {
      add_reason_code(manifest, "benchmark_child_reap_timeout");
      continue;
    }
    window->status = record::WindowStatus::interrupted;
    window->reason = "the benchmark ended before this point was complete";
    TRY(record::write_window((package.root / marked.file).parent_path(), *window));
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

/// A command may measure a concurrency more often than its recipe lists it, and a search chooses its own.
void expect_unplanned_windows(const Package& package, const Json& manifest, Expectations& expected) {
  for (const MarkedWindow& window : marked_windows(package)) {
    WindowKey first = window.key;
    first.repeat = 1;
    if (has(expected.windows, first) || has(manifest["searches"].items(), Json(first.benchmark)))
      add_once(expected.windows, window.key);
  }
}

Result<PackageAudit> write_final_manifest(const Package& package, Json manifest, Expectations expected) {
  store_expectations(manifest, expected);
  Evidence evidence =
      gather_evidence(package, std::move(expected), {.sample_interval = manifest["sample_interval_seconds"].number()});
  store_evidence(manifest, package, evidence);
  manifest.set("status", final_status(manifest));

  PackageAudit audit = audit_package(package, std::move(manifest), std::move(evidence));
  for (const std::string& code : codes_of(audit.all_failures())) add_reason_code(audit.manifest, code);
  audit.manifest.set("publication_valid", audit.recomputed_verdict());
  TRY(write_json_file(package.manifest(), audit.manifest));
  return audit;
}

}  // namespace

Descriptor claim_package(const Package& package) {
  auto file = open_file(package.samples(), O_WRONLY);
  return file && ::flock(file->get(), LOCK_EX | LOCK_NB) == 0 ? *std::move(file) : Descriptor();
}

Result<JobAudit> close_package(const Package& package, Json manifest, bool benchmark_reaped) {
  if (!interrupt_running_windows(package, manifest, benchmark_reaped)) add_reason_code(manifest, "collector_exception");
  Expectations expected = TRY(read_expectations(manifest));
  expect_unplanned_windows(package, manifest, expected);
  manifest.set("stopped_at_unix", unix_now());
  JobAudit audit = audit_job(TRY(write_final_manifest(package, std::move(manifest), std::move(expected))));
  TRY(write_json_file(package.health_summary(), to_json(audit.health, audit.simulated)));
  return audit;
}

Result<PackageAudit> close_cut_package(const Package& package, Json manifest, const std::vector<WindowKey>& windows) {
  Expectations expected = TRY(read_expectations(manifest));
  expected.windows = windows;
  manifest.edit_members().erase("searches");
  // Faults of windows that were not copied do not belong to this package. Faults of its own windows are found again.
  Words codes = reason_codes_of(manifest);
  std::erase_if(codes, [](const std::string& code) {
    return code.starts_with("measurement_window_") || is_one_of(code, {"sample_gap_exceeded", "sample_loss_exceeded"});
  });
  manifest.set("reason_codes", codes);
  return write_final_manifest(package, std::move(manifest), std::move(expected));
}

Result<std::optional<JobAudit>> close_abandoned_package(const Package& package) {
  const Descriptor claim = claim_package(package);
  Json manifest = read_json_file(package.manifest()).value_or(Json());
  if (!claim || manifest["producer_implementation"].text() != "srtctl" || !manifest["stopped_at_unix"].is_null()) {
    return std::nullopt;
  }
  for (const Path& table : {package.samples(), package.health_samples(), package.cpu_samples()}) drop_torn_row(table);
  add_reason_code(manifest, "collector_interrupted");
  return TRY(close_package(package, std::move(manifest), true));
}

}  // namespace srtctl::power
