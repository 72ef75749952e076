#include "srtctl/job/step_graph.hpp"

#include <cmath>

#include "srtctl/launch/step_script.hpp"

namespace srtctl::job {
namespace {

/// Each waiting benchmark keeps an unpacked image on its node, which may be tens of gigabytes of memory.
constexpr std::size_t kMostBenchmarksAhead = 3;

Words clients_to_start_ahead(const plan::Plan& plan) {
  Words clients;
  for (const plan::Benchmark& benchmark : plan.benchmarks) {
    const plan::Step* client = plan.find_step(benchmark.step);
    if (client && launch::can_be_held(*client) && clients.size() < kMostBenchmarksAhead)
      clients.push_back(client->name);
  }
  return clients;
}

}  // namespace

StepGraph::StepGraph(const Context& context, Callbacks callbacks)
    : context_(context), callbacks_(std::move(callbacks)), next_turn_(context.loop), restart_timer_(context.loop) {
  for (const plan::Step& step : context.plan.steps) add(step);
}

StepRun& StepGraph::add(plan::Step step) {
  const std::string name = step.name;
  const auto on_step_fault = [this, name](record::Cause cause, bool clean) {
    on_fault(*by_name_.at(name), std::move(cause), clean);
  };
  StepRun& run =
      runs_.emplace_back(context_, std::move(step), StepRun::Callbacks{[this] { changed(); }, on_step_fault});
  by_name_[name] = &run;
  return run;
}

void StepGraph::open(plan::Stage stage) {
  open_stages_.insert(stage);
  changed();
}

void StepGraph::start_containers_ahead() {
  if (!std::exchange(starts_ahead_, true)) changed();
}

void StepGraph::give_turn(const std::string& client) {
  client_in_turn_ = client;
  changed();
}

void StepGraph::start_extra(plan::Step step) {
  if (!stopping_) add(std::move(step)).start();
}

void StepGraph::stop(Filter chosen) {
  stopping_ = std::move(chosen);
  changed();
}

void StepGraph::kill(const Filter& chosen) {
  for (StepRun& run : runs_) {
    if (chosen(run.step())) run.kill();
  }
}

bool StepGraph::all_ready(plan::Stage stage) const {
  return std::ranges::all_of(runs_,
                             [&](const StepRun& run) { return run.step().stage != stage || run.has_been_ready(); });
}

bool StepGraph::any_running(const Filter& chosen) const {
  return std::ranges::any_of(runs_, [&](const StepRun& run) { return run.is_running() && chosen(run.step()); });
}

void StepGraph::changed() {
  next_turn_.after({}, [this] {
    stopping_ ? stop_what_can() : start_what_can();
    callbacks_.on_change();
  });
}

void StepGraph::start_what_can() {
  const auto is_ready = [this](const std::string& name) {
    const auto found = by_name_.find(name);
    return found == by_name_.end() || found->second->has_been_ready();
  };
  const Words clients_ahead = clients_to_start_ahead(context_.plan);
  // Unpacking a later benchmark's image would disturb a measurement.
  const auto unpacks_ahead = [&](const StepRun& run) {
    return run.awaits_container() && run.step().name != client_in_turn_ && has(clients_ahead, run.step().name);
  };
  const std::string client = std::ranges::any_of(runs_, unpacks_ahead) ? "" : client_in_turn_;
  for (StepRun& run : runs_) {
    if (!run.awaits_turn()) continue;
    const plan::Step& step = run.step();
    const bool has_turn = (step.kind != plan::StepKind::benchmark || step.name == client) &&
                          open_stages_.contains(step.stage) && std::ranges::all_of(step.after, is_ready);
    const bool is_needed_soon = step.stage == plan::Stage::serve || has(clients_ahead, step.name);
    if (has_turn) {
      run.is_held() ? run.release() : run.start();
    } else if (starts_ahead_ && !run.is_held() && is_needed_soon && launch::can_be_held(step)) {
      run.start_held();
    }
  }

  std::vector<StepRun*> due;
  Instant next = Instant::max();
  for (const auto& [run, time] : restart_due_) {
    if (time > now()) {
      next = std::min(next, time);
    } else if (std::ranges::none_of(siblings_of(*run), &StepRun::is_running)) {
      due.push_back(run);
    }
  }
  for (StepRun* run : due) {
    restart_due_.erase(run);
    run->start();
  }
  if (next != Instant::max()) restart_timer_.at(next, [this] { changed(); });
}

void StepGraph::stop_what_can() {
  // Teardown steps do their work when they are stopped. So they are stopped in the plan's order, and not in reverse.
  std::set<std::string_view> held;
  for (const StepRun& run : runs_) {
    const plan::Step& step = run.step();
    if (!run.is_running() || !stopping_(step)) continue;
    if (step.stage != plan::Stage::teardown) {
      if (run.runs_its_program()) held.insert(step.after.begin(), step.after.end());
    } else if (any_running(
                   [&](const plan::Step& other) { return other.stage == step.stage && has(step.after, other.name); })) {
      held.insert(step.name);
    }
  }
  for (StepRun& run : runs_) {
    if (stopping_(run.step()) && !held.contains(run.step().name)) run.stop();
  }
}

std::vector<StepRun*> StepGraph::siblings_of(const StepRun& run) {
  const auto identity = [](const StepRun& of) { return std::tie(of.step().kind, of.step().role, of.step().index); };
  std::vector<StepRun*> siblings;
  for (StepRun& other : runs_) {
    if (identity(other) == identity(run)) siblings.push_back(&other);
  }
  return siblings;
}

bool StepGraph::try_restart(StepRun& run, const record::Cause& cause, bool clean) {
  const plan::Restart& policy = run.step().restart;
  if (run.restarts() >= policy.max_restarts || (clean && !policy.after_success)) return false;
  const Seconds delay = std::min(policy.backoff_s * std::pow(2.0, run.restarts()), policy.max_backoff_s);
  for (StepRun* sibling : siblings_of(run)) {
    sibling->stop();
    restart_due_[sibling] = now() + std::chrono::duration_cast<Instant::duration>(delay);
  }
  const Json entry =
      Json::Object{{"time_unix", unix_now()},       {"role", run.step().role},        {"index", run.step().index},
                   {"restart", run.restarts() + 1}, {"delay_seconds", delay.count()}, {"reason", cause.summary}};
  restart_history_.push_back(entry);
  std::ignore = write_json_file(context_.directory.logs() / "worker_restarts.json", restart_history_);
  context_.journal.record(
      {.type = record::EventType::step_restarted, .step = cause.step, .node = cause.node, .data = entry});
  context_.journal.warn(fmt::format("{}; restart {} of {} in {}", cause.summary, run.restarts() + 1,
                                    policy.max_restarts, format_duration(delay)),
                        cause.step, cause.node);
  changed();
  return true;
}

void StepGraph::on_fault(StepRun& run, record::Cause cause, bool clean) {
  const plan::Step& step = run.step();
  // The job ends with the worst code of its terminal steps once all of them have ended.
  if (step.lifetime == plan::Lifetime::terminal && serving_ && cause.kind.empty()) return;
  if (stopping_ || restart_due_.contains(&run) || try_restart(run, cause, clean)) return;
  const bool tolerated =
      step.on_failure == plan::OnFailure::warn || (step.on_failure == plan::OnFailure::warn_once_serving && serving_);
  if (!tolerated) return context_.fail(std::move(cause));
  if (callbacks_.on_tolerated_fault(step, cause)) return;
  context_.journal.warn(cause.summary + "; the job goes on", cause.step, cause.node);
  if (step.kind != plan::StepKind::worker) return;
  for (StepRun* sibling : siblings_of(run)) sibling->stop();
}

}  // namespace srtctl::job
