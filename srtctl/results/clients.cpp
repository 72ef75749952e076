#include "srtctl/results/clients.hpp"

#include <set>

#include "srtctl/base/figures.hpp"
#include "srtctl/record/events.hpp"
#include "srtctl/record/window.hpp"
#include "srtctl/results/aiperf.hpp"
#include "srtctl/results/search.hpp"

namespace srtctl::results {
namespace {

/// Everything that an adapter needs to read one benchmark.
struct Reading {
  const plan::Plan& plan;
  const plan::Benchmark& benchmark;
  const record::JobDirectory& job;
  ResultFiles& files;

  Path folder() const { return job.logs() / benchmark.folder(); }
  std::vector<record::Window> windows() const { return record::read_windows(windows_of(plan, benchmark, job)); }

  /// `result` lies below the benchmark's folder.
  Point point_in(const record::PointId& id, const Path& result, const char* reason_if_absent) const {
    const Path below_logs = benchmark.folder() / result;
    if (result.is_absolute() || *result.begin() == ".." || !path_exists(job.logs() / below_logs)) {
      return point_without_result(id, reason_if_absent);
    }
    return point_of(id, below_logs, files.summary_of(job.logs() / below_logs));
  }
};

/// Lists the probes that this job has done. If the search was cut short, the probe at which it stopped is included.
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
  return mapped(reading.benchmark.search ? probes_of(reading) : reading.benchmark.points(), [&](const auto& id) {
    return reading.point_in(id, result_path(reading.benchmark.load, gpus, id), "not_measured");
  });
}

void judge_window(Point& point, const record::Window& window) {
  if (window.status == record::WindowStatus::completed) return;
  std::erase(point.reasons, "result_missing");
  point.reject(window.status == record::WindowStatus::failed ? "failed" : "interrupted");
  if (window.reason) point.notes.push_back(*window.reason);
}

Point point_of_window(const Reading& reading, const record::PointId& id, const record::Window& window) {
  Point point = reading.point_in(id, (Path(".") / window.result_path).lexically_normal(), "result_missing");
  judge_window(point, window);
  return point;
}

/// Adds the points that were to be measured and are not among `points`.
std::vector<Point> with_missing(const Reading& reading, std::vector<Point> points) {
  for (const record::PointId& id : reading.benchmark.points()) {
    if (!find_by(points, id, &Point::id)) points.push_back(point_without_result(id));
  }
  std::ranges::stable_sort(points, {}, &Point::id);
  return points;
}

/// Collects the files that may be sa-bench's results: any JSON file in `folder` itself, and deeper files with
/// sa-bench's names.
void find_result_files(const Path& folder, int depth, std::vector<Path>& found) {
  constexpr int kDeepest = 4;
  for (const Path& entry : list_folder(folder)) {
    const std::string name = entry.filename();
    if (entry.extension() == ".json" && (depth == 0 || name.starts_with("results_concurrency_"))) {
      found.push_back(entry);
    } else if (depth < kDeepest && name != record::kBenchmarksFolder && is_folder(entry)) {
      find_result_files(entry, depth + 1, found);
    }
  }
}

/// Reads the results of a command that has marked no window, in the order in which they were measured.
std::vector<Point> unmarked_points(const Reading& reading) {
  std::vector<Path> files;
  find_result_files(reading.folder(), 0, files);
  const auto result_in = [&](const Path& file) { return reading.files.summary_of(file).value_or(Json()); };
  std::ranges::stable_sort(files, {},
                           [&](const Path& file) { return result_in(file)["benchmark_start_time_unix"].number(); });
  std::map<int, int> times_seen;
  std::vector<Point> points;
  for (const Path& file : files) {
    const Json result = result_in(file);
    auto concurrency = result.contains("output_throughput") ? result["max_concurrency"].integer() : std::nullopt;
    // A result file that is cut short must show up as a point that cannot be read.
    if (const std::string stem = file.stem(); result.is_null() && stem.starts_with("results_concurrency_"))
      concurrency = parse_integer(split(stem, '_')[2]);
    if (!(concurrency > 0) || !std::in_range<int>(*concurrency)) continue;
    const int value = static_cast<int>(*concurrency);
    points.push_back(reading.point_in({reading.benchmark.name, value, ++times_seen[value]},
                                      file.lexically_relative(reading.folder()), "result_missing"));
  }
  return points;
}

/// Applies the failure limit of srtctl's own client to a result from another client.
void reject_lossy_run(Point& point) {
  constexpr double kMostFailedShare = 0.05;
  const auto share = quotient(point.failed_requests, point.summary["num_prompts"].number());
  if (!point.summary.contains(kMeasurementKey) && share > kMostFailedShare) point.reject("failed_requests");
}

/// A command may run only some of the listed concurrencies. So a concurrency counts as missing only if the command
/// marks windows, the job measures power, or the client is a known one.
std::vector<Point> command_points(const Reading& reading) {
  std::map<int, int> times_marked;
  std::vector<Point> points;
  for (const record::Window& window : reading.windows()) {
    const record::PointId id{reading.benchmark.name, window.concurrency, ++times_marked[window.concurrency]};
    points.push_back(point_of_window(reading, id, window));
  }
  const bool expects_all = !points.empty() || reading.plan.measures_power() ||
                           (reading.benchmark.owes_results && reading.benchmark.client != plan::Client::command);
  const bool is_sa_bench = points.empty() || reading.benchmark.client == plan::Client::fixed_sequence;
  if (points.empty()) points = unmarked_points(reading);
  if (is_sa_bench) std::ranges::for_each(points, reject_lossy_run);
  return expects_all ? with_missing(reading, std::move(points)) : points;
}

bool client_has_failed(const Reading& reading) {
  return std::ranges::any_of(record::read_events(reading.job), [&](const record::Event& event) {
    return event.step == reading.benchmark.step &&
           (event.type == record::EventType::failure ||
            (event.type == record::EventType::benchmark_ended && !event.data.is_null()));
  });
}

Point agentx_point(const Reading& reading, const Path& file, const Json& aggregate, int concurrency) {
  const plan::Benchmark& benchmark = reading.benchmark;
  Point point = reading.point_in({benchmark.name, concurrency}, file.filename(), "result_missing");
  const Path replay = replay_folder_of(reading.folder() / benchmark.replay_folder, concurrency);
  judge_replay(point, read_replay_summary(replay), benchmark.most_failed_share);
  const int working = reading.plan.gpus().working;
  if (const auto claimed = miscounted_gpus(aggregate, working))
    point.notes.push_back(fmt::format("its aggregate counts {:.0f} GPUs, but {} ran", *claimed, working));
  for (const record::Window& window : reading.windows()) {
    if (window.concurrency != concurrency) continue;
    point.marked_result = (benchmark.folder() / window.result_path).lexically_normal();
    // The script leaves its window open if the replay fails.
    judge_window(point, window);
  }
  return point;
}

std::vector<Point> agentx_points(const Reading& reading) {
  const plan::Benchmark& benchmark = reading.benchmark;
  if (!benchmark.owes_results) return command_points(reading);
  std::vector<Point> points;
  Words unreadable;
  for (const Path& file : list_folder(reading.folder())) {
    if (file.extension() != ".json") continue;
    const Result<Json> aggregate = reading.files.summary_of(file);
    if (!aggregate) unreadable.push_back(aggregate.error().message);
    if (!aggregate || !is_agentx_aggregate(*aggregate)) continue;
    if (const Result<int> concurrency = concurrency_of_aggregate(*aggregate)) {
      points.push_back(agentx_point(reading, file, *aggregate, *concurrency));
    } else {
      unreadable.push_back(fmt::format("{}: {}", file, concurrency.error().message));
    }
  }
  points = with_missing(reading, std::move(points));
  for (Point& point : points) {
    if (point.summary.is_null()) append(point.notes, unreadable);
  }
  if (!client_has_failed(reading)) return points;
  // The script writes an aggregate even for a replay that it rejects, and then stops.
  Point* last_begun = points.size() == 1 ? &points.front() : nullptr;
  for (const int concurrency : benchmark.concurrencies) {
    const Path all = reading.folder() / benchmark.replay_folder;
    Point& point = *std::ranges::find(points, concurrency, &Point::concurrency);
    if (!point.result.empty() || replay_folder_of(all, concurrency) != all) last_begun = &point;
  }
  if (last_begun && last_begun->valid) last_begun->reject("failed");
  return points;
}

/// Each run of AIPerf has a folder whose name ends in `_c<concurrency>_<job id>`. A run on a trace's own schedule has
/// no concurrency, and becomes the point of concurrency 0.
std::vector<Point> aiperf_points(const Reading& reading) {
  const plan::Benchmark& benchmark = reading.benchmark;
  std::set<int> concurrencies(benchmark.concurrencies.begin(), benchmark.concurrencies.end());
  if (concurrencies.empty()) concurrencies = {0};
  std::vector<Point> points;
  for (const int concurrency : concurrencies) {
    const record::PointId id{benchmark.name, concurrency};
    const std::string end = concurrency == 0 ? "" : fmt::format("_c{}_{}", concurrency, reading.plan.job_id);
    Point& point = points.emplace_back(point_without_result(id));
    for (const Path& folder : list_folder(reading.folder() / "artifacts")) {
      if (!folder.native().ends_with(end) || !path_exists(folder / kAiperfSummary)) continue;
      point = reading.point_in(id, "artifacts" / folder.filename() / kAiperfSummary, "result_missing");
      judge_replay(point, reading.files.summary_of(folder / kAiperfSummary), benchmark.most_failed_share);
    }
  }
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
    case plan::Client::fixed_sequence:
      return command_points(reading);
    case plan::Client::agentx:
      return agentx_points(reading);
    case plan::Client::aiperf:
      return aiperf_points(reading);
    case plan::Client::eval:
    case plan::Client::tool:
      break;
  }
  return {};
}

}  // namespace srtctl::results
