#include "srtctl/results/read.hpp"

#include "srtctl/base/json_record.hpp"
#include "srtctl/results/bottleneck.hpp"
#include "srtctl/results/clients.hpp"
#include "srtctl/results/power.hpp"
#include "srtctl/results/scores.hpp"
#include "srtctl/results/search.hpp"

namespace srtctl::results {
namespace {

std::optional<int> if_known(int count) { return count > 0 ? std::optional(count) : std::nullopt; }

void add_facts_of_plan(const plan::Plan& plan, std::vector<Point>& points) {
  const int gpus = plan.gpus().working;
  for (Point& point : points) {
    point.working_gpus = if_known(gpus);
    const plan::Benchmark* benchmark = plan.find_benchmark(point.benchmark);
    // A data set has lengths of its own.
    if (!benchmark || !benchmark->load.dataset_file.empty()) continue;
    point.isl = if_known(benchmark->load.isl);
    point.osl = if_known(benchmark->load.osl);
  }
}

std::vector<Point> all_points(const plan::Plan& plan, const record::JobDirectory& job, ResultFiles& files) {
  std::vector<Point> points;
  Words earlier;
  for (const plan::Benchmark& benchmark : plan.benchmarks) {
    for (Point& point : read_points(plan, benchmark, job, files))
      points.emplace_back(std::move(point)).ran_after = earlier;
    earlier.push_back(benchmark.name);
  }
  add_facts_of_plan(plan, points);
  for (Point& point : points) {
    if (plan.acceptance_length)
      point.notes.push_back(fmt::format("the acceptance length was fixed at {:g}", *plan.acceptance_length));
  }
  return points;
}

/// Judges the files of a client that has exited with status 0.
void judge_files(record::BenchmarkOutcome& outcome, const plan::Benchmark& benchmark, const record::JobDirectory& job,
                 const std::vector<Point>& points) {
  if (benchmark.scoring) judge_scores(outcome, *benchmark.scoring, job.logs() / benchmark.folder() / kEvalFolder);
  const bool owes_results = benchmark.owes_results || benchmark.client == plan::Client::aiperf;
  if (owes_results && std::ranges::all_of(points, [](const Point& point) { return point.result.empty(); })) {
    outcome.cause = {.phase = record::Phase::benchmark,
                     .kind = record::Fault::no_result,
                     .summary = fmt::format("{} ended well, but left no result in the job's logs", benchmark.step),
                     .help = "a client must write its results below /logs"};
  }
  if (outcome.cause) outcome.cause->step = benchmark.step;
}

record::BenchmarkOutcome outcome_of(const plan::Benchmark& benchmark, const record::JobDirectory& job,
                                    const std::vector<record::Event>& events, const std::vector<Point>& points) {
  using enum record::BenchmarkStatus;
  record::BenchmarkOutcome outcome{benchmark.name, benchmark.type, not_run};
  // A search only has to find its answer, so its probes need not be fit to publish.
  const bool are_sound = std::ranges::all_of(
      points, [&](const Point& point) { return benchmark.search ? point.valid : point.can_be_published(); });
  if (benchmark.search)
    outcome.finding = describe(read_search(job.logs() / benchmark.folder()).value_or(*benchmark.search));
  for (const record::Event& event : events) {
    if (event.type == record::EventType::step_started && event.step == benchmark.step) outcome.status = failed;
    if (event.type != record::EventType::benchmark_ended || event.step != benchmark.step) continue;
    outcome.cause = record_from_json<std::optional<record::Cause>>(event.data).value_or(record::Cause{});
    if (!outcome.cause) judge_files(outcome, benchmark, job, points);
    outcome.status = !outcome.cause && are_sound ? completed : failed;
  }
  return outcome;
}

/// The verdict's judgement stands. The result adds the figures that a verdict does not keep.
Point recalled(const record::Point& judged, const record::JobDirectory& job) {
  if (judged.result.empty()) return {judged};
  Point point = point_of(judged.id(), judged.result, read_result_summary(job.logs() / judged.result));
  if (point.summary.is_null()) return point;
  const auto failed_requests = point.failed_requests;
  static_cast<record::Point&>(point) = judged;
  point.failed_requests = failed_requests;
  return point;
}

}  // namespace

std::vector<Point> Results::points_of(const plan::Benchmark& benchmark) const {
  return filtered(points, [&](const Point& point) { return point.benchmark == benchmark.name; });
}

Results read_results(const plan::Plan& plan, const record::JobDirectory& job, ResultFiles& files,
                     const power::JobAudit* audit) {
  Results results{.points = all_points(plan, job, files)};
  add_probe_notes(job, results.points);
  add_bottlenecks(record::read_engine_loads(job), results.points);
  if (plan.measures_power()) {
    results.power_faults =
        add_power(plan, audit ? *audit : power::audit_job(package_of(plan, job, files)), results.points);
  }
  const std::vector<record::Event> events = record::read_events(job);
  for (const plan::Benchmark& benchmark : plan.benchmarks) {
    if (!benchmark.step.empty())
      results.benchmarks.push_back(outcome_of(benchmark, job, events, results.points_of(benchmark)));
  }
  return results;
}

Results recall_results(const plan::Plan& plan, const record::JobDirectory& job, const record::Verdict* verdict) {
  ResultFiles files;
  if (!verdict) return {.points = all_points(plan, job, files)};
  Results results{.benchmarks = verdict->benchmarks};
  for (const record::Point& judged : verdict->points) results.points.push_back(recalled(judged, job));
  add_facts_of_plan(plan, results.points);
  return results;
}

}  // namespace srtctl::results
