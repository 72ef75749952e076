#pragma once

#include <optional>
#include <string>
#include <vector>

#include "srtctl/record/events.hpp"
#include "srtctl/record/faults.hpp"
#include "srtctl/record/gpu_hours.hpp"
#include "srtctl/record/point.hpp"

namespace srtctl::record {

constexpr int kVerdictFormat = 1;

BOOST_DEFINE_ENUM_CLASS(Status, completed, failed, cancelled, timeout)

/// Whether a retry can help: `never`, only on other nodes (`elsewhere`), or without any change (`as_is`).
BOOST_DEFINE_ENUM_CLASS(Retry, never, elsewhere, as_is)

struct Cause {
  Phase phase = Phase::startup;
  std::string step;
  std::string node;
  FaultKind kind;
  std::string summary;   // One sentence.
  std::string evidence;  // The log line that shows the cause.
  std::string log;       // The log that holds that line, below `logs/`.
  Words log_tail;
  Retry retry = Retry::never;
  std::string help;
};
BOOST_DESCRIBE_STRUCT(Cause, (), (phase, step, node, kind, summary, evidence, log, log_tail, retry, help))

/// The time that the container runtime took before programs could start.
struct ContainerTime {
  double waited_s = 0;  // The time during which at least one step waited for its container.
  std::string slowest_step;
  double slowest_s = 0;
};
BOOST_DESCRIBE_STRUCT(ContainerTime, (), (waited_s, slowest_step, slowest_s))

/// Nothing if no container has started.
std::optional<ContainerTime> container_time(const std::vector<Event>& events);

BOOST_DEFINE_ENUM_CLASS(BenchmarkStatus, completed, failed, not_run)

/// What became of one benchmark. It is `completed` only if all of its points can be published.
struct BenchmarkOutcome {
  std::string name;
  std::string type;
  BenchmarkStatus status = BenchmarkStatus::not_run;
  std::optional<Cause> cause;  // Why the client failed, if the job went on afterwards.
  std::string finding;         // What its search has found, or what its eval has scored.
};
BOOST_DESCRIBE_STRUCT(BenchmarkOutcome, (), (name, type, status, cause, finding))

/// `verdict.json`: how a job ended.
struct Verdict {
  int format = kVerdictFormat;
  Status status = Status::failed;
  bool simulated = false;
  std::string job_id;
  std::string attempt;  // Names the sweep and the try. The job id is not enough, because Slurm may reuse it.
  std::string name;
  double started_at = 0;  // Unix time.
  double ended_at = 0;
  Words nodes;
  int gpus = 0;  // Allocated.
  std::vector<BenchmarkOutcome> benchmarks;
  std::vector<Point> points;
  std::optional<Cause> cause;
  Words warnings;
  std::optional<ContainerTime> containers;
  std::string kernel_cache;           // "cold", "warm" or "partly warm". Empty if it used none.
  std::optional<GpuHours> gpu_hours;  // Covers the whole job, even if several recipes shared it.

  bool has_points_of(const std::string& benchmark) const { return find_by(points, benchmark, &Point::benchmark); }
};
BOOST_DESCRIBE_STRUCT(Verdict, (),
                      (format, status, simulated, job_id, attempt, name, started_at, ended_at, nodes, gpus, benchmarks,
                       points, cause, warnings, containers, kernel_cache, gpu_hours))

Json to_json(const Verdict& verdict);
Result<Verdict> read_verdict(const Path& file);

/// For people: the table of points, then the outcome and its cause.
std::string describe(const Verdict& verdict);

}  // namespace srtctl::record
