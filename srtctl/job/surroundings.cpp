#include "srtctl/job/surroundings.hpp"

#include <cmath>
#include <map>

#include "srtctl/launch/step_script.hpp"

namespace srtctl::job {
namespace {

/// When a point was measured. If its result does not say, this is all the time that its benchmark ran.
std::pair<double, double> time_of_point(const results::Point& point, const plan::Plan& plan,
                                        const std::vector<record::Event>& events) {
  const plan::Benchmark* benchmark = plan.find_benchmark(point.benchmark);
  double start = 0;
  double end = HUGE_VAL;
  for (const record::Event& event : events) {
    if (!benchmark || event.step != benchmark->step) continue;
    if (event.type == record::EventType::step_started) start = event.time;
    if (event.type == record::EventType::step_ended) end = event.time;
  }
  return {point.summary["benchmark_start_time_unix"].number().value_or(start),
          point.summary["benchmark_end_time_unix"].number().value_or(end)};
}

}  // namespace

void note_other_jobs(const plan::Plan& plan, const std::vector<record::Event>& events,
                     std::vector<results::Point>& points) {
  // A neighbouring job is seen only at the next heartbeat.
  constexpr double kLateBySeconds = 1;
  for (results::Point& point : points) {
    const auto [start, end] = time_of_point(point, plan, events);
    std::map<std::string, Words> by_node;
    for (const record::Event& event : events) {
      if (event.type != record::EventType::node_shared || event.time > end + kLateBySeconds) continue;
      if (event.time < start) by_node[event.node].clear();
      for (const Json& id : event.data.items()) add_once(by_node[event.node], id.text());
    }
    for (const auto& [node, ids] : by_node) {
      if (ids.empty() || point.result.empty()) continue;
      constexpr std::size_t kMostNamed = 4;
      point.notes.push_back(ids.size() > kMostNamed
                                ? fmt::format("{} other jobs ran on {} too", ids.size(), node)
                                : fmt::format("another job ran on {} too: {}", node, join(ids, ", ")));
    }
  }
}

std::optional<record::Cause> reject_foreign_figures(const std::vector<record::Event>& events,
                                                    results::Results& results) {
  const record::Event* event = find_by(events, record::EventType::foreign_server, &record::Event::type);
  if (!event) return std::nullopt;
  for (results::Point& point : results.points) point.reject("foreign_server");
  for (record::BenchmarkOutcome& outcome : results.benchmarks) {
    if (outcome.status == record::BenchmarkStatus::completed) outcome.status = record::BenchmarkStatus::failed;
  }
  return record::Cause{.phase = record::Phase::benchmark,
                       .node = event->node,
                       .kind = record::Fault::foreign_server,
                       .summary = event->message,
                       .retry = record::Retry::as_is};
}

Words unfinished_teardowns(const plan::Plan& plan, const std::vector<record::Event>& events,
                           const record::JobDirectory& job) {
  const auto stage_of = [&](const record::Event& event) {
    const plan::Step* step = event.type == record::EventType::step_started ? plan.find_step(event.step) : nullptr;
    return step ? step->stage : plan::Stage::teardown;
  };
  // If only teardown steps have started, there was nothing to undo.
  if (std::ranges::all_of(events, [&](const auto& event) { return stage_of(event) == plan::Stage::teardown; }))
    return {};
  Words warnings;
  for (const plan::Step& step : plan.steps) {
    if (step.stage != plan::Stage::teardown) continue;
    Words nodes = step.nodes;
    std::erase_if(nodes, [&](const std::string& node) {
      return contains(read_tail(job.logs() / launch::log_name(step, node), kMebibyte / 16), launch::kTornDownLine);
    });
    if (!nodes.empty())
      warnings.push_back(
          fmt::format("the teardown step {} is not known to have run on {}; what the job set there may still be set",
                      step.name, join(nodes, ", ")));
  }
  return warnings;
}

}  // namespace srtctl::job
