#pragma once

// report/ presents finished jobs to people: as an HTML page, as CSV or JSON, as a Pareto front, or as a comparison of
// two sides. All of those start from the record of one job that this header defines. Its points come from results/, so
// a report never judges a result again. `report`, `compare`, `ab` and `wait` use this folder, and so does each job for
// its own page.

#include <optional>
#include <string>
#include <vector>

#include "srtctl/plan/plan.hpp"
#include "srtctl/power/timeline.hpp"
#include "srtctl/record/engine_load.hpp"
#include "srtctl/record/verdict.hpp"
#include "srtctl/results/read.hpp"

namespace srtctl::report {

/// The most power samples that the page of a single job has for each host.
constexpr std::size_t kMostPowerSamples = 1000;

/// A phase or a step of the start-up, in seconds into the job.
struct Stretch {
  std::string name;
  std::string kind;  // "phase", or the step's role.
  double start = 0;
  double end = 0;
  bool finished = false;  // For a step, whether it became ready.
};
BOOST_DESCRIBE_STRUCT(Stretch, (), (name, kind, start, end, finished))

/// A job as `report --json` lists it, without its points.
struct ListedJob {
  std::string id;
  std::string name;
  std::string variant;
  /// The verdict's status. It is "unfinished" without a verdict, and "results" for a folder that holds only results.
  std::string status;
  bool simulated = false;
  std::string model;
  std::string gpu_type;
  int allocated_gpus = 0;
  double started_at = 0;  // Unix time.
  double ended_at = 0;
  std::optional<record::Cause> cause;
  Words warnings;
  std::vector<record::BenchmarkOutcome> benchmarks;
  std::vector<Stretch> startup;
  bool superseded = false;  // The job's recipe has changed since, so fronts and comparisons leave its points out.
  std::string topology;     // "1x4 prefill + 2x8 decode": workers, and the GPUs of each.
  std::string image;
  Json swept;
  std::string member;  // The recipe's id in a job that it shared with other recipes.
  std::string kernel_cache;
  std::optional<record::GpuHours> gpu_hours;  // Covers the whole job. Absent until the job has ended.
};
BOOST_DESCRIBE_STRUCT(ListedJob, (),
                      (id, name, variant, status, simulated, model, gpu_type, allocated_gpus, started_at, ended_at,
                       cause, warnings, benchmarks, startup, superseded, topology, image, swept, member, kernel_cache,
                       gpu_hours))

struct ReportedJob : ListedJob {
  Path directory;
  std::optional<plan::Plan> plan;
  TextMap environment;  // What the job's nodes reported: kernel, GPU, driver.
  power::Timeline power;
  std::vector<record::EngineLoad> engine_load;
  std::vector<results::Point> points;

  std::string full_name() const { return variant.empty() ? name : name + ":" + variant; }
  /// Whether a GPU was throttled while the point was measured.
  bool was_throttled(const results::Point& point) const;
};

/// Splits a job that several recipes shared into one ReportedJob for each recipe. Any other job stays as it is.
std::vector<ReportedJob> split_by_member(ReportedJob job);

/// A job that several recipes shared counts once.
record::GpuHours gpu_hours_of(const std::vector<ReportedJob>& jobs);

/// Returns the jobs that are not superseded. If all are superseded, returns them all, because the user must have meant
/// them.
std::vector<const ReportedJob*> jobs_that_count(const std::vector<ReportedJob>& jobs);

/// `folder` is a job directory in any state, or holds only result folders. If `most_power_samples` is 0, power is not
/// read.
Result<ReportedJob> read_job(const Path& folder, std::size_t most_power_samples);

/// Like read_job(), for a job whose results the caller has already. `verdict` is null if the job has none yet.
ReportedJob report_on(plan::Plan plan, const record::JobDirectory& directory, const record::Verdict* verdict,
                      results::Results results, std::size_t most_power_samples);

}  // namespace srtctl::report
