#include "srtctl/inferencex/export.hpp"

#include "srtctl/bundle/create.hpp"
#include "srtctl/inferencex/aggregate.hpp"
#include "srtctl/inferencex/power_artifact.hpp"
#include "srtctl/inferencex/power_package.hpp"
#include "srtctl/results/scores.hpp"

namespace srtctl::inferencex {
namespace {

/// The data from which all benchmarks of a job are exported.
struct EndedJob {
  const plan::Plan& plan;
  const record::JobDirectory& directory;
  const record::Verdict& verdict;
  const Secrets& secrets;
  results::Results results;
  std::optional<power::PackageAudit> power;
};

/// Exports the files of one benchmark, as if the benchmark had been a job of its own.
struct BenchmarkExport {
  const EndedJob& job;
  const plan::Benchmark& benchmark;
  Listing listing;
  bool has_labels;
  Path folder;
  Remarks& remarks;
  Path logs = place_of("LOGS");
  std::vector<results::Point> points = job.results.points_of(benchmark);
  std::vector<results::Point> published = points_to_publish(points);

  Result<> write() {
    TRY(copy_logs());
    TRY(job.secrets.overwrite_below(logs));
    for (const Path& file : list_folder(logs / results::kEvalFolder)) {
      if (!is_folder(file)) TRY(copy_tree(file, place_of(file.filename())));
    }
    if (job.power && !points.empty()) note(add_power());
    for (const results::Point& point : published) {
      if (benchmark.client == plan::Client::agentx && benchmark.owes_results) {
        note(add_agentx_aggregate(point));
      } else if (point.summary.contains("max_concurrency")) {
        note(add_result(point));
      }
    }
    if (listing.labels.multinode) return bundle::write_tarball(logs, place_of("multinode_server_logs.tar.gz"));
    TRY(add_files_of_one_node());
    return bundle::write_tarball(logs, place_of("srt-single-node-logs.tar.gz"));
  }

  Path place_of(const Path& name) const { return folder / listing.name_of(name.native()); }

  void note(const Result<>& outcome) {
    if (!outcome) remarks.problems.push_back(outcome.error().message);
  }

  /// Copies the job's logs. This benchmark's own files go where a job with a single benchmark would have them.
  Result<> copy_logs() const {
    const Path source = job.directory.logs();
    if (!benchmark.is_listed) return copy_tree(source, logs);
    for (const Path& entry : list_folder(source)) {
      if (entry.filename() != record::kBenchmarksFolder) TRY(copy_tree(entry, logs / entry.filename()));
    }
    return is_folder(source / benchmark.folder()) ? copy_tree(source / benchmark.folder(), logs) : Result<>();
  }

  Result<> add_files_of_one_node() const {
    for (const Path& file : list_folder(logs)) {
      if (file.filename().native().starts_with("gpu_metrics")) TRY(copy_tree(file, place_of(file.filename())));
    }
    if (const plan::Step* worker = find_where(job.plan.steps, &plan::Step::leads_a_worker)) {
      const Path log = logs / replace_all(worker->log, "%N", worker->nodes.front());
      if (path_exists(log)) TRY(copy_tree(log, place_of("server.log")));
    }
    const Path replay = logs / benchmark.replay_folder;
    if (benchmark.client != plan::Client::agentx || !is_folder(replay) || benchmark.replay_folder == ".") return {};
    return copy_tree(replay, place_of("results"));
  }

  Result<> add_agentx_aggregate(const results::Point& point) const {
    const Json aggregate = TRY(read_json_file(logs / Path(point.result).filename()));
    const std::string stem =
        listing.labels.result_name + (listing.labels.multinode ? fmt::format("_conc{}", point.concurrency) : "");
    TRY(write_json_file(place_of(stem + ".json"), relabel_agentx_aggregate(aggregate, listing)));
    const bool needs_power = job.power && job.plan.telemetry->required && !listing.simulated;
    if (!needs_power || aggregate["power_valid"].integer() == 1) return {};
    return fail("{}: its power is not valid; its power_validation.json says why", point.id().describe());
  }

  Result<> add_result(const results::Point& point) const {
    const std::string stem = listing.stem_of(point, published.size() == 1);
    TRY(copy_tree(job.directory.logs() / point.result, place_of(stem + ".json")));
    TRY(job.secrets.overwrite_in(place_of(stem + ".json")));
    if (!has_labels) return {};
    const Path aggregate = place_of("agg_" + stem + ".json");
    // The power artifact's copy has the power figures too.
    const Path audited = place_of("power_audit_" + listing.labels.result_name) / aggregate.filename();
    return path_exists(audited) ? copy_tree(audited, aggregate)
                                : write_json_file(aggregate, TRY(aggregate_of(point, listing)));
  }

  Result<> add_power() const {
    const power::PackageAudit& source = *job.power;
    const power::Package cut{logs / job.plan.telemetry->storage_subdir, logs, source.package.read_result};
    TRY(cut_package(source, published, cut));
    const record::Status status = job.verdict.status;
    TRY(write_file(cut.root / "native-job-status.txt",
                   fmt::format("{}|{}|{}:0\n", job.plan.job_id, to_upper(name_of(status)),
                               status == record::Status::completed ? 0 : 1)));
    // The workflow reads the producer's commit from the root of the export.
    TRY(copy_tree(cut.root / "power-producer-sha.txt", place_of("power-producer-sha.txt")));
    const bool has_whole_results =
        benchmark.client == plan::Client::native || benchmark.client == plan::Client::fixed_sequence;
    if (!has_labels || !has_whole_results || published.empty()) return {};
    // The verdict explains why a point is not published, and a retry may have measured the point since.
    const PowerArtifact artifact =
        TRY(write_power_artifact(source, published, listing, demands_on(source, listing.labels), folder));
    if (artifact.problems.empty() || !job.plan.telemetry->required) return {};
    return fail("{}", join(artifact.problems, "; "));
  }
};

}  // namespace

Result<Remarks> export_job(const plan::Plan& plan, const record::JobDirectory& job, const record::Verdict& verdict,
                           const std::optional<plan::Labels>& labels, const Secrets& secrets, const Path& folder) {
  EndedJob ended{plan, job, verdict, secrets, results::recall_results(plan, job, &verdict)};
  results::ResultFiles files;
  if (const power::Package package = results::package_of(plan, job, files);
      plan.telemetry && plan.telemetry->gpu && is_folder(package.root)) {
    ended.power = power::audit_package(package, power::GapPolicy::strict, true);
  }
  Remarks remarks;
  for (const results::Point& point : ended.results.points) {
    if (has(point.reasons, "result_unreadable")) append(remarks.problems, point.notes);
  }
  for (const plan::Benchmark& benchmark : plan.benchmarks) {
    // An eval that follows a sole benchmark shares its folder, and is exported with it.
    if (!benchmark.is_listed && &benchmark != &plan.benchmarks.front()) continue;
    const std::optional<plan::Labels>& given = benchmark.labels ? benchmark.labels : labels;
    const plan::Labels unlabelled{.result_name = replace_all(plan.name, "/", "_"), .multinode = true};
    Listing listing = TRY(listing_of(plan, benchmark, given.value_or(unlabelled)));
    if (given) add_distinct(remarks.warnings, listing.disagreements);
    const Path place = benchmark.is_listed ? folder / benchmark.name : folder;
    TRY(BenchmarkExport{ended, benchmark, std::move(listing), given.has_value(), place, remarks}.write());
  }
  return remarks;
}

}  // namespace srtctl::inferencex
