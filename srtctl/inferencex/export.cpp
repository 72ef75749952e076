#include "srtctl/inferencex/export.hpp"

#include "srtctl/bundle/tarball.hpp"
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
class BenchmarkExport {
 public:
  BenchmarkExport(const EndedJob& job, const plan::Benchmark& benchmark, Listing listing, bool has_labels, Path folder,
                  Remarks& remarks)
      : job_(job),
        benchmark_(benchmark),
        listing_(std::move(listing)),
        has_labels_(has_labels),
        folder_(std::move(folder)),
        remarks_(remarks) {}

  Result<> write() {
    TRY(copy_logs());
    TRY(job_.secrets.overwrite_below(logs_));
    for (const Path& file : list_folder(logs_ / results::kEvalFolder)) {
      if (!is_folder(file)) TRY(copy_tree(file, place_of(file.filename())));
    }
    if (job_.power && !points_.empty()) note(add_power());
    for (const results::Point& point : published_) {
      if (benchmark_.client == plan::Client::agentx && benchmark_.owes_results) {
        note(add_agentx_aggregate(point));
      } else if (point.summary.contains("max_concurrency")) {
        note(add_result(point));
      }
    }
    if (listing_.labels.multinode) return bundle::write_tarball(logs_, place_of("multinode_server_logs.tar.gz"));
    TRY(add_files_of_one_node());
    return bundle::write_tarball(logs_, place_of("srt-single-node-logs.tar.gz"));
  }

 private:
  Path place_of(const Path& name) const { return folder_ / listing_.name_of(name.native()); }

  void note(const Result<>& outcome) {
    if (!outcome) remarks_.problems.push_back(outcome.error().message);
  }

  /// Copies the job's logs. This benchmark's own files go where a job with a single benchmark would have them.
  Result<> copy_logs() const {
    const Path source = job_.directory.logs();
    if (!benchmark_.is_listed) return copy_tree(source, logs_);
    for (const Path& entry : list_folder(source)) {
      if (entry.filename() != record::kBenchmarksFolder) TRY(copy_tree(entry, logs_ / entry.filename()));
    }
    return is_folder(source / benchmark_.folder()) ? copy_tree(source / benchmark_.folder(), logs_) : Result<>();
  }

  Result<> add_files_of_one_node() const {
    for (const Path& file : list_folder(logs_)) {
      if (file.filename().native().starts_with("gpu_metrics")) TRY(copy_tree(file, place_of(file.filename())));
    }
    const auto worker = std::ranges::find_if(job_.plan.steps, &plan::Step::leads_a_worker);
    if (worker != job_.plan.steps.end()) {
      const Path log = logs_ / replace_all(worker->log, "%N", worker->nodes.front());
      if (path_exists(log)) TRY(copy_tree(log, place_of("server.log")));
    }
    const Path replay = logs_ / benchmark_.replay_folder;
    if (benchmark_.client != plan::Client::agentx || !is_folder(replay) || benchmark_.replay_folder == ".") return {};
    return copy_tree(replay, place_of("results"));
  }

  Result<> add_agentx_aggregate(const results::Point& point) const {
    const Json aggregate = TRY(read_json_file(logs_ / Path(point.result).filename()));
    const std::string stem =
        listing_.labels.result_name + (listing_.labels.multinode ? fmt::format("_conc{}", point.concurrency) : "");
    TRY(write_json_file(place_of(stem + ".json"), relabel_agentx_aggregate(aggregate, point, listing_)));
    const bool needs_power = job_.power && job_.plan.telemetry->required && !listing_.simulated;
    if (!needs_power || aggregate["power_valid"].integer() == 1) return {};
    return fail("{}: its power is not valid; its power_validation.json says why", point.id().describe());
  }

  Result<> add_result(const results::Point& point) const {
    const std::string stem = listing_.stem_of(point, published_.size() == 1);
    TRY(copy_tree(job_.directory.logs() / point.result, place_of(stem + ".json")));
    TRY(job_.secrets.overwrite_in(place_of(stem + ".json")));
    if (!has_labels_) return {};
    const Path aggregate = place_of("agg_" + stem + ".json");
    // The power artifact's copy has the power figures too.
    const Path audited = place_of("power_audit_" + listing_.labels.result_name) / aggregate.filename();
    return path_exists(audited) ? copy_tree(audited, aggregate)
                                : write_json_file(aggregate, TRY(aggregate_of(point, listing_)));
  }

  Result<> add_power() const {
    const power::PackageAudit& source = *job_.power;
    const power::Package cut{logs_ / job_.plan.telemetry->storage_subdir, logs_, source.package.read_result};
    TRY(cut_package(source, published_, cut));
    const record::Status status = job_.verdict.status;
    TRY(write_file(cut.root / "native-job-status.txt",
                   fmt::format("{}|{}|{}:0\n", job_.plan.job_id, to_upper(name_of(status)),
                               status == record::Status::completed ? 0 : 1)));
    // The workflow reads the producer's commit from the root of the export.
    TRY(copy_tree(cut.root / "power-producer-sha.txt", place_of("power-producer-sha.txt")));
    const bool has_whole_results =
        benchmark_.client == plan::Client::native || benchmark_.client == plan::Client::fixed_sequence;
    if (!has_labels_ || !has_whole_results || published_.empty()) return {};
    const std::string& demanded = listing_.labels.power_producer;
    const power::Demands demands{.producer_commit =
                                     demanded.empty() ? source.manifest["producer_git_commit"].text() : demanded};
    // The verdict explains why a point is not published, and a retry may have measured the point since.
    const PowerArtifact artifact = TRY(write_power_artifact(source, published_, listing_, demands, folder_));
    if (artifact.problems.empty() || !job_.plan.telemetry->required) return {};
    return fail("{}", join(artifact.problems, "; "));
  }

  const EndedJob& job_;
  const plan::Benchmark& benchmark_;
  Listing listing_;
  bool has_labels_;
  Path folder_;
  Remarks& remarks_;
  Path logs_ = place_of("LOGS");
  std::vector<results::Point> points_ = job_.results.points_of(benchmark_);
  std::vector<results::Point> published_ = points_to_publish(points_);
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
    TRY(BenchmarkExport(ended, benchmark, std::move(listing), given.has_value(), place, remarks).write());
  }
  return remarks;
}

}  // namespace srtctl::inferencex
