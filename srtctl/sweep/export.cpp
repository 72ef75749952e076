#include "srtctl/sweep/export.hpp"

#include "srtctl/base/environment.hpp"
#include "srtctl/bench/aggregate.hpp"
#include "srtctl/job/finish.hpp"
#include "srtctl/process/run.hpp"
#include "srtctl/record/result.hpp"
#include "srtctl/report/power_artifact.hpp"
#include "srtctl/sweep/environment.hpp"

namespace srtctl::sweep {
namespace {

class JobExport {
 public:
  JobExport(const JobView& job, plan::Plan plan, Path folder)
      : job_(job), plan_(std::move(plan)), folder_(std::move(folder)) {
    const std::string sweep = job::read_origin(job.directory).sweep;
    environment_ = sweep.empty() ? current_environment() : submission_environment({sweep});
    environment_.update(plan_.environment);
    // Outside InferenceX's workflows there is nothing to fill an aggregate with, and the raw results are all there is.
    wants_aggregates_ = environment_.contains("RESULT_FILENAME");
    environment_.set_default("RESULT_FILENAME", replace_all(plan_.name, "/", "_"));
  }

  Result<Words> write() {
    const Path logs = job_.directory.logs();
    TRY(make_directories(folder_));
    TRY(copy(logs, folder_ / "LOGS"));
    TRY(process::output_of({{"tar", "--create", "--gzip", "--force-local", "--file",
                             folder_ / "multinode_server_logs.tar.gz", "--directory", logs, "."}}));
    for (const Path& file : list_folder(logs / "eval_results")) {
      if (!is_folder(file)) TRY(copy(file, folder_ / file.filename()));
    }
    for (const Path& file : list_folder(logs)) {
      if (file.filename() == environment_.get("RESULT_FILENAME") + ".json") TRY(copy(file, folder_ / file.filename()));
    }
    const bool has_power = plan_.telemetry && plan_.telemetry->gpu;
    if (has_power) note(add_power());
    for (const record::Point& point : job_.verdict->points) {
      if (point.valid && Path(point.result).filename().native().starts_with("results_"))
        note(add_result(logs / point.result));
    }
    return std::move(problems_);
  }

 private:
  static Result<> copy(const Path& source, const Path& target) {
    using enum std::filesystem::copy_options;
    std::error_code error;
    std::filesystem::copy(source, target, recursive | skip_symlinks | overwrite_existing, error);
    if (error) return fail("cannot copy {} to {}: {}", source, target, error.message());
    return {};
  }

  void note(const Result<>& outcome) {
    if (!outcome) problems_.push_back(fmt::format("job {}: {}", job_.id, outcome.error().message));
  }

  Result<> add_result(const Path& result) {
    const bench::GatheredResult gathered = TRY(bench::gather_for_inferencex(result, environment_));
    TRY(copy(result, folder_ / (gathered.stem + ".json")));
    const Path aggregate = folder_ / ("agg_" + gathered.stem + ".json");
    if (!wants_aggregates_) return {};
    // The power audit's copy has the power figures too.
    if (const Path audited = power_artifact() / aggregate.filename(); path_exists(audited))
      return copy(audited, aggregate);
    return write_json_file(
        aggregate, TRY(bench::inferencex_aggregate(TRY(record::read_result_summary(result)), gathered.environment)));
  }

  Path power_artifact() const { return folder_ / ("power_audit_" + environment_.get("RESULT_FILENAME")); }

  Result<> add_power() {
    const power::Package package = power::package_of(plan_, job_.directory);
    if (!is_folder(package.root)) return {};
    const Path copied = folder_ / "LOGS" / plan_.telemetry->storage_subdir;
    const bool completed = job_.verdict->status == record::Status::completed;
    const std::string producer = TRY(read_json_file(package.manifest()))["producer_git_commit"].text();
    TRY(write_file(copied / "power-producer-sha.txt", producer + "\n"));
    TRY(write_file(copied / "native-job-status.txt",
                   fmt::format("{}|{}|{}:0\n", job_.id, to_upper(name_of(job_.verdict->status)), completed ? 0 : 1)));
    if (!wants_aggregates_ || plan_.workload.type != "sa-bench") return {};
    std::error_code absent;
    std::filesystem::remove_all(power_artifact(), absent);
    const report::PowerArtifact artifact = TRY(report::write_power_artifact(
        package, folder_, environment_, {.producer_commit = environment_.get("POWER_PRODUCER_SHA", producer)}));
    if (artifact.problems.empty() || !plan_.telemetry->required) return {};
    return fail("{}", join(artifact.problems, "; "));
  }

  const JobView& job_;
  plan::Plan plan_;
  Path folder_;
  TextMap environment_;
  bool wants_aggregates_ = false;
  Words problems_;
};

}  // namespace

Result<Words> export_for_inferencex(const Target& target, const Path& folder) {
  std::vector<JobView> jobs;
  if (const auto* directory = std::get_if<record::JobDirectory>(&target)) {
    jobs.push_back(TRY(look_at(*directory)));
  } else {
    const Progress progress = TRY(look_at(std::get<Folder>(target)));
    for (std::size_t index = 0; index < progress.items.size(); ++index) {
      if (!progress.state.items[index].superseded)
        jobs.insert(jobs.end(), progress.items[index].jobs.begin(), progress.items[index].jobs.end());
    }
  }
  Words problems;
  for (const JobView& job : jobs) {
    if (!job.verdict || job.verdict->started_at == 0) continue;
    const Path workspace = jobs.size() == 1 ? folder : folder / job.id;
    append(problems, TRY(JobExport(job, TRY(job::read_job_plan(job.directory)), workspace).write()));
  }
  return problems;
}

}  // namespace srtctl::sweep
