#include "srtctl/results/time_use.hpp"

namespace srtctl::results {
namespace {

using record::GpuHours;

/// Goes through a job's events, and charges the time between two of them to what the GPUs waited for.
class Timekeeper {
 public:
  Timekeeper(const plan::Plan& plan, const record::Verdict& verdict)
      : plan_(plan), gpus_(verdict.gpus), charged_until_(verdict.started_at), turns_(plan.benchmarks.size()) {}

  void note(const record::Event& event) {
    using enum record::EventType;
    charge_until(event.time);
    if (event.type == phase) phase_ = enum_named<record::Phase>(event.message).value_or(phase_);
    if (event.type == job_held) is_held_ = true;
    if (event.type == benchmark_ended && turn_ + 1 < turns_.size()) ++turn_;
    note_container(event, unpacking_);
  }

  GpuHours close(double end, const std::vector<Point>& points) {
    charge_until(end);
    for (std::size_t index = 0; index < turns_.size(); ++index) {
      const plan::Benchmark& benchmark = plan_.benchmarks[index];
      double seconds = 0;
      for (const Point& point : points) {
        if (point.benchmark == benchmark.name) seconds += point.summary["duration"].number().value_or(0);
      }
      const double measured = std::clamp(in_gpu_hours(seconds), 0.0, turns_[index]);
      double GpuHours::* rest = measured > 0 ? &GpuHours::warm_up : &GpuHours::measurement;
      if (benchmark.client == plan::Client::eval) rest = &GpuHours::evals;
      if (benchmark.step.empty()) rest = &GpuHours::serving;
      hours_.measurement += measured;
      hours_.*rest += turns_[index] - measured;
    }
    return hours_;
  }

 private:
  double in_gpu_hours(double seconds) const { return seconds * gpus_ / 3600; }

  void charge_until(double time) {
    if (time > charged_until_) account() += in_gpu_hours(time - std::exchange(charged_until_, time));
  }

  double& account() {
    if (phase_ >= record::Phase::teardown || turns_.empty()) return is_held_ ? hours_.lost : hours_.teardown;
    if (phase_ > record::Phase::startup)
      return has(unpacking_, plan_.benchmarks[turn_].step) ? hours_.container_start : turns_[turn_];
    const auto delays_the_load = [this](const std::string& name) {
      const plan::Step* step = plan_.find_step(name);
      return step && (step->kind == plan::StepKind::worker || step->kind == plan::StepKind::service);
    };
    return std::ranges::any_of(unpacking_, delays_the_load) ? hours_.container_start : hours_.model_load;
  }

  const plan::Plan& plan_;
  int gpus_;
  double charged_until_;
  std::vector<double> turns_;  // The GPU-hours of each benchmark.
  std::size_t turn_ = 0;
  record::Phase phase_ = record::Phase::node_checks;
  bool is_held_ = false;
  Words unpacking_;
  GpuHours hours_;
};

bool has_delivered(const record::Verdict& verdict) {
  return verdict.status == record::Status::completed || std::ranges::any_of(verdict.points, &record::Point::valid) ||
         find_by(verdict.benchmarks, record::BenchmarkStatus::completed, &record::BenchmarkOutcome::status);
}

}  // namespace

GpuHours gpu_hours_of(const plan::Plan& plan, const record::Verdict& verdict, const std::vector<record::Event>& events,
                      const std::vector<Point>& points) {
  if (verdict.started_at == 0) return {};
  Timekeeper keeper(plan, verdict);
  for (const record::Event& event : events) keeper.note(event);
  const GpuHours hours = keeper.close(verdict.ended_at, points);
  return has_delivered(verdict) ? hours : GpuHours{.lost = hours.total()};
}

GpuHours recall_gpu_hours(const record::JobDirectory& job, const record::Verdict& verdict) {
  if (verdict.gpu_hours) return *verdict.gpu_hours;
  const plan::Plan plan = plan::read_plan(job.plan()).value_or(plan::Plan{});
  return gpu_hours_of(plan, verdict, record::read_events(job), recall_results(plan, job, &verdict).points);
}

}  // namespace srtctl::results
