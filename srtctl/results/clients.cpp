#include "srtctl/results/clients.hpp"

#include "srtctl/record/window.hpp"
#include "srtctl/results/search.hpp"

namespace srtctl::results {
namespace {

/// What an adapter works from.
struct Reading {
  const plan::Plan& plan;
  const plan::Benchmark& benchmark;
  const record::JobDirectory& job;
  ResultFiles& files;

  /// `result` lies below the benchmark's folder.
  Point point_in(const record::PointId& id, const Path& result, const char* reason_if_absent) const {
    const Path below_logs = benchmark.folder() / result;
    if (result.is_absolute() || *result.begin() == ".." || !path_exists(job.logs() / below_logs)) {
      return point_without_result(id, reason_if_absent);
    }
    return point_of(id, below_logs, files.summary_of(job.logs() / below_logs));
  }
};

/// The probes that this job has done, and the one at which its search has stopped, if any.
std::vector<record::PointId> probes_of(const Reading& reading) {
  plan::Benchmark done = reading.benchmark;
  const plan::Search search = read_search(reading.job.logs() / done.folder()).value_or(*done.search);
  for (const plan::SearchProbe& probe : search.probes) {
    if (probe.job_id.empty()) done.concurrencies.push_back(probe.concurrency);
  }
  if (const auto next = next_probe(search)) done.concurrencies.push_back(*next);
  return done.points();
}

std::vector<Point> native_points(const Reading& reading) {
  const plan::GpuCounts gpus = reading.plan.gpus();
  std::vector<Point> points;
  for (const record::PointId& id : reading.benchmark.search ? probes_of(reading) : reading.benchmark.points()) {
    points.push_back(reading.point_in(id, result_path(reading.benchmark.load, gpus, id), "not_measured"));
  }
  return points;
}

Point point_of_window(const Reading& reading, const record::PointId& id, const record::Window& window) {
  Point point = reading.point_in(id, (Path(".") / window.result_path).lexically_normal(), "result_missing");
  if (window.status == record::WindowStatus::completed) return point;
  std::erase(point.reasons, "result_missing");
  point.reject(window.status == record::WindowStatus::failed ? "failed" : "interrupted");
  if (window.reason) point.notes.push_back(*window.reason);
  return point;
}

/// A command that marks no windows has no points, unless the job's telemetry waits for them.
std::vector<Point> marked_points(const Reading& reading) {
  std::map<int, int> times_marked;
  std::vector<Point> points;
  for (const record::Window& window : record::read_windows(windows_of(reading.plan, reading.benchmark, reading.job))) {
    const record::PointId id{reading.benchmark.name, window.concurrency, ++times_marked[window.concurrency]};
    points.push_back(point_of_window(reading, id, window));
  }
  if (points.empty() && !reading.plan.measures_power()) return points;
  for (const record::PointId& id : reading.benchmark.points()) {
    if (id.repeat > times_marked[id.concurrency]) points.push_back(point_without_result(id));
  }
  std::ranges::stable_sort(points, {}, &Point::id);
  return points;
}

}  // namespace

std::vector<Point> read_points(const plan::Plan& plan, const plan::Benchmark& benchmark,
                               const record::JobDirectory& job, ResultFiles& files) {
  const Reading reading{plan, benchmark, job, files};
  switch (benchmark.client) {
    case plan::Client::native:
      return native_points(reading);
    case plan::Client::command:
      return marked_points(reading);
    case plan::Client::aiperf:
    case plan::Client::eval:
    case plan::Client::tool:
      break;
  }
  return {};
}

Result<Json> read_aiperf_summary(const plan::Benchmark& benchmark, const record::JobDirectory& job) {
  Path summary;
  for (const Path& folder : list_folder(job.logs() / benchmark.folder() / "artifacts")) {
    if (path_exists(folder / "profile_export_aiperf.json")) summary = folder / "profile_export_aiperf.json";
  }
  return summary.empty() ? Json() : read_json_file(summary);
}

}  // namespace srtctl::results
