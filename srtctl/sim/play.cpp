#include "srtctl/sim/play.hpp"

#include <fcntl.h>

#include <csignal>

#include "srtctl/base/environment.hpp"
#include "srtctl/base/limits.hpp"
#include "srtctl/plan/task.hpp"
#include "srtctl/record/events.hpp"
#include "srtctl/sim/actor.hpp"
#include "srtctl/sim/completion.hpp"
#include "srtctl/sim/example.hpp"
#include "srtctl/sim/faults.hpp"

namespace srtctl::sim {
namespace {

constexpr Seconds kLoadReportInterval{0.25};
constexpr Seconds kGatePollInterval{0.05};
constexpr Seconds kTerminalLife{1};

std::unique_ptr<Actor> make_actor(const Scene& scene) {
  switch (scene.step.kind) {
    case plan::StepKind::worker:
      return make_engine(scene);
    case plan::StepKind::frontend:
      return make_frontend(scene);
    case plan::StepKind::proxy:
      return make_proxy(scene);
    case plan::StepKind::exporter:
      return make_sensors(scene);
    default:
      return std::make_unique<Actor>();
  }
}

/// The life of one task: it loads, listens and serves, unless a fault strikes.
class Performance {
 public:
  Performance(const record::JobDirectory& job, const plan::Plan& plan, const plan::Step& step, std::string node,
              std::vector<Fault> faults)
      : job_(job),
        scene_{.loop = loop_, .plan = plan, .step = step, .node = std::move(node)},
        faults_(std::move(faults)) {}

  Result<int> run() {
    say(fmt::format("simulated {} on {}; its real program is not run", scene_.step.name, scene_.node));
    strike(Moment::load);
    if (outcome_) return *outcome_;
    if (!is_hung_) loop_.post([this] { load(Seconds(0)); });
    if (find_by(faults_, Moment::serving, &Fault::moment)) await_health_gate();
    loop_.run();
    return outcome_.value_or(0);
  }

 private:
  void finish(Result<int> outcome) {
    outcome_ = std::move(outcome);
    loop_.stop();
  }

  void load(Seconds done) {
    if (done >= load_time_) {
      if (const auto started = start(); !started) finish(fail(started.error()));
      return;
    }
    say(fmt::format("loading simulated weights: {:.0f}%", 100 * done / load_time_));
    life_timer_.after(kLoadReportInterval, [this, done] { load(done + kLoadReportInterval); });
  }

  Result<> start() {
    const plan::Step& step = scene_.step;
    if (step.kind == plan::StepKind::benchmark) TRY(stand_in_for_benchmark(scene_.plan, step));
    if (step.kind == plan::StepKind::benchmark || step.lifetime == plan::Lifetime::task) {
      finish(0);
      return {};
    }
    actor_ = make_actor(scene_);
    TRY(listen());
    for (const plan::Probe& probe : step.ready) {
      if (probe.kind == plan::ProbeKind::log) say(example_of(probe.pattern).value_or(""));
    }
    if (step.lifetime == plan::Lifetime::terminal) life_timer_.after(kTerminalLife, [this] { finish(0); });
    return {};
  }

  Result<> listen() {
    std::set<int> ports;
    for (const auto& [purpose, port] : scene_.step.ports) ports.insert(port);
    // Also listen on the ports of the step's readiness checks, unless a check asks another step.
    for (const plan::Probe& probe : scene_.step.ready) {
      if (probe.kind != plan::ProbeKind::log && !belongs_to_a_step(probe.port)) ports.insert(probe.port);
    }
    for (const int port : ports) TRY(listen_on(plan::own_listen_address(), port));
    // On a cluster, a custom benchmark can reach the real server as `localhost`, so the simulated server listens there
    // too.
    const bool shares_machine = !environment_variable(plan::kNodeAddressVariable).empty();
    const bool has_custom_client = std::ranges::any_of(scene_.plan.steps, [](const plan::Step& step) {
      return step.kind == plan::StepKind::benchmark && step.role == "custom";
    });
    if (has_custom_client && !shares_machine && ports.contains(scene_.plan.health.port))
      TRY(listen_on("127.0.0.1", scene_.plan.health.port));
    return {};
  }

  Result<> listen_on(const std::string& address, int port) {
    servers_.push_back(
        TRY(net::HttpServer::listen(loop_, address, port, [this](const Exchange& exchange) { serve(exchange); })));
    return {};
  }

  bool belongs_to_a_step(int port) const {
    return std::ranges::any_of(scene_.plan.steps, [&](const plan::Step& step) { return listens_on(step, port); });
  }

  void serve(const Exchange& exchange) {
    if (scene_.step.kind == plan::StepKind::exporter || asks_for_completion(exchange))
      strike(Moment::request, ++requests_);
    if (is_hung_ || outcome_) return unanswered_.push_back(exchange);
    if (scene_.has_crashed) return respond_error(exchange, 500, "the simulated engine is dead");
    if (!actor_->answer(exchange)) answer_probe(scene_, *actor_, exchange);
  }

  void await_health_gate() {
    const auto events = record::read_events(job_);
    if (find_by(events, record::EventType::healthy, &record::Event::type)) return strike(Moment::serving);
    gate_timer_.after(kGatePollInterval, [this] { await_health_gate(); });
  }

  void strike(Moment moment, std::int64_t request = 0) {
    for (const Fault& fault : faults_) {
      if (fault.moment == moment && fault.request == request) apply(fault);
    }
  }

  void apply(const Fault& fault) {
    switch (fault.kind) {
      case FaultKind::exit_once:
        if (!open_file(job_.runtime() / fmt::format("exited-{}-{}", scene_.step.name, scene_.node), O_CREAT | O_EXCL))
          return;
        [[fallthrough]];
      case FaultKind::exit:
        say_last_words();
        return finish(static_cast<int>(fault.value));
      case FaultKind::crash:
        return die_slowly(Seconds(fault.value));
      case FaultKind::hang:
        is_hung_ = true;
        [[fallthrough]];
      case FaultKind::stall:
        scene_.is_stalled = true;
        return say_last_words();
      case FaultKind::error:
        scene_.failing_every = static_cast<int>(fault.value);
        return;
      case FaultKind::load:
        load_time_ = Seconds(fault.value);
        return;
      case FaultKind::slow:
        scene_.slowness = fault.value;
        return;
      case FaultKind::throttle:
        scene_.throttled_gpus.insert(static_cast<int>(fault.value));
        return;
      case FaultKind::ignore_term:
        ignores_term_ = true;
        return;
      case FaultKind::say:
        return;
    }
  }

  /// Imitates vLLM after its engine has died. vLLM answers 500, closes its ports, and only later exits with status 0.
  void die_slowly(Seconds duration) {
    scene_.has_crashed = true;
    say_last_words();
    death_timer_.after(duration / 2, [this, duration] {
      servers_.clear();
      death_timer_.after(duration / 2, [this] { finish(0); });
    });
  }

  void say_last_words() const {
    for (const Fault& fault : faults_) {
      if (fault.kind == FaultKind::say) say(fault.line);
    }
  }

  const record::JobDirectory& job_;
  EventLoop loop_;
  SignalWatch signals_{loop_, {SIGTERM, SIGINT}, [this](int) {
                         if (!ignores_term_) finish(0);
                       }};
  Scene scene_;
  std::vector<Fault> faults_;
  Timer life_timer_{loop_};
  Timer gate_timer_{loop_};
  Timer death_timer_{loop_};
  std::unique_ptr<Actor> actor_;
  std::vector<std::unique_ptr<net::HttpServer>> servers_;
  std::vector<Exchange> unanswered_;
  Seconds load_time_{0};
  std::int64_t requests_ = 0;
  bool is_hung_ = false;
  bool ignores_term_ = false;
  std::optional<Result<int>> outcome_;
};

}  // namespace

Result<int> play_step(const record::JobDirectory& job, std::string_view step_name) {
  const plan::Plan plan = TRY(plan::read_plan(job.plan()));
  const plan::Step* step = plan.find_step(step_name);
  if (!step || step->nodes.empty()) return fail("{} has no step `{}`", job.plan(), step_name);
  const std::string node = has(step->nodes, plan::own_node_name()) ? plan::own_node_name() : step->nodes.front();
  std::vector<Fault> faults = TRY(parse_faults(environment_variable(kFaultVariable), plan));
  std::erase_if(faults, [&](const Fault& fault) { return !fault.hits(*step, node); });
  raise_descriptor_limit();
  return Performance(job, plan, *step, node, std::move(faults)).run();
}

}  // namespace srtctl::sim
