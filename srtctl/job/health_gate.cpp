#include "srtctl/job/health_gate.hpp"

namespace srtctl::job {
namespace {

/// If the user sets no limit, a load counts as hung after this long with silent logs and every node idle. A load that
/// compiles, reads or downloads keeps its node busy, however long its log is silent.
constexpr Seconds kDefaultNoProgress{20 * 60};
/// If all workers are listed but cannot generate, they will not recover. This needs its own limit, because their logged
/// errors would count as progress.
constexpr Seconds kLongestFirstGeneration{30 * 60};
constexpr Seconds kProgressLinePeriod{60};

}  // namespace

HealthGate::HealthGate(const Context& context, const StepGraph& steps, const NodeWatch& nodes, Callback on_healthy)
    : context_(context),
      steps_(steps),
      nodes_(nodes),
      on_healthy_(std::move(on_healthy)),
      budget_(context.loop),
      progress_timer_(context.loop),
      budget_left_(context.plan.health.timeout_s) {
  check_progress();
}

/// Notes which workers listen, only so that `srtctl status` can show it. This connects without sending a request,
/// because an engine logs each request and that would count as progress.
void HealthGate::listen_for_workers() {
  for (const StepRun& run : steps_.runs()) {
    const plan::Step& step = run.step();
    const bool has_health_page = step.ports.contains("sys");
    const int port = step.ports.get(has_health_page ? "sys" : "http");
    const bool is_unproved = step.leads_a_worker() && step.ready.empty() && run.state() == StepRun::State::ready;
    if (!is_unproved || port == 0 || worker_probers_.contains(step.name)) continue;
    const plan::Probe probe{.kind = has_health_page ? plan::ProbeKind::http : plan::ProbeKind::tcp,
                            .address = context_.plan.find_host(step.nodes[0])->address,
                            .port = port,
                            .path = "/health"};
    worker_probers_[step.name] = std::make_unique<Prober>(
        context_.loop, context_.http, std::vector{probe}, nullptr,
        [this, &step] { context_.journal.record({.type = record::EventType::worker_answered, .step = step.name}); });
  }
}

Words HealthGate::servers_where(const std::function<bool(const StepRun&)>& wanted) const {
  Words names;
  for (const StepRun& run : steps_.runs()) {
    if (run.step().stage == plan::Stage::serve && wanted(run)) names.push_back(run.step().name);
  }
  return names;
}

/// Downloads, staging and container runtimes have their own limits. So the start-up budget counts from the start of the
/// last worker, and pauses while a step waits for its container.
void HealthGate::run_budget() {
  const auto is_unstarted_worker = [](const StepRun& run) {
    return run.step().kind == plan::StepKind::worker && run.awaits_turn();
  };
  if (!steps_awaiting_containers().empty() || std::ranges::any_of(steps_.runs(), is_unstarted_worker)) {
    if (budget_runs_since_) budget_left_ -= since(*std::exchange(budget_runs_since_, std::nullopt));
    return budget_.cancel();
  }
  if (budget_runs_since_) return;
  budget_runs_since_ = now();
  budget_.after(budget_left_, [this] {
    give_up({.kind = record::Fault::health_timeout,
             .summary = "the servers were not ready within " + format_duration(context_.plan.health.timeout_s),
             .retry = record::Retry::as_is,
             .help = "if the logs show a load that was still going on, raise `health_check.max_attempts`"});
  });
}

void HealthGate::update() {
  if (roll_call_) return;
  run_budget();
  listen_for_workers();
  if (!prober_ && steps_.all_ready(plan::Stage::serve)) {
    prober_ = std::make_unique<Prober>(context_.loop, context_.http, context_.plan.health.probes, nullptr, on_healthy_);
  }
}

std::string HealthGate::waiting_for() const {
  if (prober_) return prober_->waiting_for();
  if (const Words steps = steps_awaiting_containers(); !steps.empty())
    return "waiting for the containers of " + join(steps, ", ");
  const auto is_loading = [](const StepRun& run) { return run.state() == StepRun::State::starting && !run.is_held(); };
  return "waiting for " + join(servers_where(is_loading), ", ");
}

void HealthGate::check_progress() {
  const auto chosen_limit = context_.plan.health.no_progress_timeout_s;
  const Seconds limit = chosen_limit.value_or(kDefaultNoProgress);
  progress_timer_.after(std::min(limit / 10, Seconds(5)), [this] { check_progress(); });

  // The frontends' logs do not count as progress, because our own polling makes them grow.
  std::size_t logged = 0;
  for (const StepRun& run : steps_.runs()) {
    if (run.step().kind == plan::StepKind::worker || run.state() == StepRun::State::starting)
      logged += run.logged_bytes();
  }
  std::string state = fmt::format("{} {}", logged, waiting_for());
  if (std::exchange(last_state_, state) != state || !steps_awaiting_containers().empty()) last_progress_ = now();
  const Instant last_sign = chosen_limit ? last_progress_ : std::max(last_progress_, nodes_.last_busy());

  const auto requesting_since = prober_ ? prober_->requesting_since() : std::nullopt;
  if (requesting_since && since(*requesting_since) > kLongestFirstGeneration) {
    give_up(
        {.kind = record::Fault::no_generation, .summary = "the servers are up, but have not completed one request"});
  } else if (since(last_sign) > limit && limit > Seconds(0)) {
    give_up({.kind = record::Fault::no_progress,
             .summary = fmt::format("start-up has made no progress for {}", format_duration(limit)),
             .retry = record::Retry::as_is,
             .help = "if this model load is expected to be silent for so long, raise "
                     "`health_check.no_progress_timeout_seconds`"});
  } else if (since(last_told_) > kProgressLinePeriod) {
    last_told_ = now();
    context_.journal.say(fmt::format("after {}: {}", format_duration(since(started_)), waiting_for()));
  }
}

void HealthGate::give_up(record::Cause cause) {
  cause.evidence = waiting_for();
  progress_timer_.cancel();
  budget_.cancel();
  prober_.reset();

  // A frontend only counts its workers. To name the missing workers, ask each worker directly.
  roll_call_.emplace(context_, [this, cause = std::move(cause)](const std::vector<RollCall::Absence>& absent) mutable {
    Words names;
    for (const auto& [step, response] : absent) {
      if (!step->leads_a_worker()) continue;
      if (names.empty()) std::tie(cause.step, cause.node) = std::tie(step->name, step->nodes[0]);
      names.push_back(fmt::format("{} on {}", step->name, step->nodes[0]));
    }
    if (!names.empty()) cause.summary += "; missing: " + join(names, ", ");
    context_.fail(std::move(cause));
  });
}

}  // namespace srtctl::job
