#pragma once

// What reports and comparisons know of a job. The members are the keys of `report --json`.

#include <optional>
#include <string>
#include <vector>

#include "srtctl/plan/plan.hpp"
#include "srtctl/power/timeline.hpp"
#include "srtctl/record/verdict.hpp"

namespace srtctl::report {

/// The keys of a result's latencies that reports carry.
const Words& latency_keys();

/// A point with all its figures. What is unknown is absent.
struct Row {
  int concurrency = 0;
  std::optional<int> isl;
  std::optional<int> osl;
  bool valid = false;
  bool throttled = false;
  std::optional<int> working_gpus;  // What the figures per GPU divide by.
  std::optional<double> output_tokens_per_second;
  std::optional<double> total_tokens_per_second;
  std::optional<double> output_tokens_per_second_per_gpu;
  std::optional<double> total_tokens_per_second_per_gpu;
  std::optional<double> tokens_per_second_per_user;
  std::optional<double> gpu_watts;
  std::optional<double> cpu_watts;
  std::optional<double> output_tokens_per_joule;
  OrderedMap<std::optional<double>> latencies;
  std::string client;
  std::string prompt_mode;
  Words reasons;
  Words notes;
};
BOOST_DESCRIBE_STRUCT(Row, (),
                      (concurrency, isl, osl, valid, throttled, working_gpus, output_tokens_per_second,
                       total_tokens_per_second, output_tokens_per_second_per_gpu, total_tokens_per_second_per_gpu,
                       tokens_per_second_per_user, gpu_watts, cpu_watts, output_tokens_per_joule, latencies, client,
                       prompt_mode, reasons, notes))

/// A phase or a step of the start-up, in seconds into the job.
struct Stretch {
  std::string name;
  std::string kind;  // "phase", or the step's role.
  double start = 0;
  double end = 0;
  bool finished = false;  // A step became ready.
};
BOOST_DESCRIBE_STRUCT(Stretch, (), (name, kind, start, end, finished))

/// A job as `report --json` lists it.
struct ListedJob {
  std::string id;
  std::string name;
  std::string variant;
  std::string status;  // The verdict's; else "unfinished", or "results" where there is nothing but those.
  bool simulated = false;
  std::string model;
  std::string gpu_type;
  int allocated_gpus = 0;
  double started_at = 0;  // Unix time.
  double ended_at = 0;
  std::optional<record::Cause> cause;
  Words warnings;
  std::vector<Row> points;
  std::vector<Stretch> startup;
};
BOOST_DESCRIBE_STRUCT(ListedJob, (),
                      (id, name, variant, status, simulated, model, gpu_type, allocated_gpus, started_at, ended_at,
                       cause, warnings, points, startup))

struct Job : ListedJob {
  std::optional<plan::Plan> plan;
  TextMap environment;  // What its nodes reported: kernel, GPU, driver.
  power::Timeline power;
};

/// `folder` is a job directory in any state, or holds only result folders.
Result<Job> read_job(const Path& folder, std::size_t most_power_samples);

/// The sa-bench results below `folder` or its `logs/`.
std::vector<Path> result_files_in(const Path& folder);

}  // namespace srtctl::report
