#include "srtctl/job/supervisor.hpp"

#include "srtctl/base/limits.hpp"
#include "srtctl/job/agent_request.hpp"
#include "srtctl/job/benchmark_queue.hpp"
#include "srtctl/job/ending.hpp"
#include "srtctl/job/freeze.hpp"
#include "srtctl/job/health_gate.hpp"
#include "srtctl/job/idle_watch.hpp"
#include "srtctl/job/kernel_cache.hpp"
#include "srtctl/job/node_fitness.hpp"
#include "srtctl/job/provenance.hpp"
#include "srtctl/job/runtime_files.hpp"
#include "srtctl/job/shutdown.hpp"
#include "srtctl/job/socket_guard.hpp"
#include "srtctl/job/status_api.hpp"
#include "srtctl/plan/references.hpp"
#include "srtctl/process/run.hpp"

namespace srtctl::job {
namespace {

using record::Phase;
using record::Status;

constexpr Seconds kStatusPatience{1};
constexpr Seconds kSweepPatience{60};
/// Work that can wait is put off for this long, so that the steps start first.
constexpr Seconds kOffTheCriticalPath{0.2};

class Supervisor {
 public:
  Supervisor(EventLoop& loop, launch::Launcher& launcher, plan::Plan plan, const record::JobDirectory& job,
             Descriptor events)
      : loop_(loop),
        plan_(std::move(plan)),
        journal_(std::move(events), SecretMask(plan_, job)),
        context_{loop,          launcher, http_, journal_,
                 result_files_, plan_,    job,   [this](record::Cause cause) { ending_.fail(std::move(cause)); }},
        provenance_(plan_, job),
        ending_(context_, {.on_decided = [this] { wind_down(); },
                           .on_insisted = [this] { kill_everything(); },
                           .on_told_to_end = [this] { let_servers_go(); },
                           .on_out_of_time = [this] { write_records(); }}) {}

  record::Verdict run() {
    journal_.on_write_failure = [this](const Error& error) { ending_.check(fail(error)); };
    journal_.tell({.type = record::EventType::job_started,
                   .message = fmt::format("{}job {} ({}) starts on {}", plan_.simulated ? "simulated " : "",
                                          plan_.job_id, plan_.name, count_of(plan_.nodes, "node")),
                   .data = Json::Object{{"format", record::kEventsFormat}, {"simulated", plan_.simulated}}});
    Json metadata = plan_.metadata;
    metadata.set("head_node", plan_.hosts.front().name);
    status_.update(plan_.job_id, "starting", "starting", "Job started",
                   Json::Object{{"started_at", format_utc(unix_now())}, {"metadata", metadata}});
    journal_.enter(Phase::node_checks);
    nodes_.emplace(context_, [this] { ending_.check(start_job()); });
    loop_.run();
    return ending_.verdict();
  }

 private:
  Result<> start_job() {
    const Fitness fitness = judge_nodes(plan_, nodes_->nodes(), context_.launcher.is_local());
    for (const std::string& warning : fitness.warnings) journal_.warn(warning);
    refuse(fitness.faults);
    if (std::ranges::none_of(plan_.steps, [](const plan::Step& step) { return step.is(plan::Role::host_setup); }))
      refuse(judge_paths(plan_, nodes_->nodes()));
    if (ending_.is_near()) return {};

    const int usual_api_port = plan_.health.port;
    plan_ = fit_to_nodes(context_, *nodes_);
    sockets_.emplace(context_, plan_, usual_api_port);
    kernels_.emplace(context_, plan_.steps, nodes_->nodes());
    TRY(store_plan(plan_, context_.directory));
    TRY(write_generated_files(plan_, context_.directory));

    const auto on_tolerated_fault = [this](const plan::Step& step, const record::Cause& cause) {
      return (benchmarks_ && benchmarks_->handle_fault(step, cause)) ||
             (telemetry_ && telemetry_->handle_fault(step, cause));
    };
    steps_.emplace(context_, StepGraph::Callbacks{[this] { advance(); }, on_tolerated_fault});
    benchmarks_.emplace(context_, *steps_, [this] {
      if (!ending_.is_near()) ending_.complete();
    });
    if (plan_.telemetry) {
      auto watch = std::make_unique<TelemetryWatch>(context_, *steps_);
      TRY(watch->start([this] { advance(); }));
      telemetry_ = std::move(watch);
    }
    for (const std::string& host : fitness.unsynchronised) telemetry_->collector().clock_not_synchronised(host);
    journal_.enter(Phase::host_setup);
    // Start the teardown steps first, so that no host is changed before the commands that undo the change are ready.
    steps_->open(plan::Stage::teardown);
    return {};
  }

  void refuse(const std::vector<record::Cause>& faults) {
    for (const record::Cause& fault : faults) ending_.fail(fault);
  }

  /// Moves on as far as the state of the steps allows.
  void advance() {
    if (shutdown_) return shutdown_->update();
    if (ending_.is_near()) return;
    if (journal_.phase() == Phase::host_setup && steps_->all_ready(plan::Stage::teardown)) {
      if (!std::exchange(preparing_, true)) return steps_->open(plan::Stage::prepare);
      if (steps_->all_ready(plan::Stage::prepare)) return check_paths_and_serve();
      if (hosts_are_prepared()) steps_->start_containers_ahead();
    }
    if (journal_.phase() == Phase::startup) {
      if (gate_) gate_->update();
      if (telemetry_) telemetry_->update();
      if (!gate_ && (!telemetry_ || telemetry_->is_ready())) start_measuring();
    }
    if (journal_.phase() == Phase::benchmark) benchmarks_->update();
    if (journal_.phase() == Phase::serving) check_terminal_steps();
  }

  /// Containers wait for the commands on the bare hosts, which may create what the containers mount. Other
  /// preparations, such as a download, run in containers themselves.
  bool hosts_are_prepared() const {
    const auto is_awaited = [](const StepRun& run) {
      return run.step().stage == plan::Stage::prepare && !run.has_been_ready() &&
             (run.step().image.empty() || run.step().is(plan::Role::probe));
    };
    return std::ranges::none_of(steps_->runs(), is_awaited) && judge_paths(plan_, nodes_->nodes()).empty();
  }

  void check_paths_and_serve() {
    if (judge_paths(plan_, nodes_->nodes()).empty()) return start_serving();
    // Wait for the next heartbeats, which show whether `host_setup` has created the missing paths.
    later_.after(2.5 * node::kHeartbeatPeriod, [this] {
      refuse(judge_paths(plan_, nodes_->nodes()));
      advance();
    });
  }

  void start_serving() {
    journal_.enter(Phase::startup);
    record_gpus("before_load");
    steps_->open(plan::Stage::serve);
    steps_->start_containers_ahead();
    gate_.emplace(context_, *steps_, *nodes_, [this] { on_healthy(); });
    status_.update(plan_.job_id, "starting", "head_infrastructure", "Starting services");
    status_.update(plan_.job_id, "workers", "workers", "Starting workers");
    status_.update(plan_.job_id, "frontend", "frontend", "Starting the frontend");
    later_.after(kOffTheCriticalPath, [this] { std::ignore = provenance_.write_lockfile(nodes_->nodes()); });
  }

  void on_healthy() {
    gate_.reset();
    steps_->mark_serving();
    provenance_.stop_reading();
    journal_.tell(
        {.type = record::EventType::healthy,
         .message = fmt::format("serving at {} after {}", net::http_url(plan_.health.address, plan_.health.port),
                                format_duration(since(started_)))});
    ending_.check(write_json_file(context_.directory.server_ready(), Json::Object{{"ready_at_unix", unix_now()}}));
    record_gpus("serving");
    advance();
    if (origin_.is_canary) sweep_call_.emplace(loop_, advance_command(), kSweepPatience, [](const auto&) {});
  }

  void start_measuring() {
    const bool measures = !plan_.benchmarks.front().step.empty();
    journal_.enter(measures ? Phase::benchmark : Phase::serving);
    status_.update(plan_.job_id, "benchmark", "benchmark", measures ? "Running the benchmark" : "Serving");
    steps_->open(plan::Stage::measure);
    if (measures) return benchmarks_->begin();
    if (plan_.idle_timeout_s == Seconds(0)) return;
    idle_.emplace(context_, *steps_, [this] {
      journal_.tell(
          {.type = record::EventType::interrupted,
           .message = fmt::format("the server has been idle for {}; stopping", format_duration(plan_.idle_timeout_s))});
      if (!ending_.is_near()) ending_.complete();
    });
  }

  void check_terminal_steps() {
    const StepRun* worst = nullptr;
    for (const StepRun& run : steps_->runs()) {
      if (run.step().lifetime != plan::Lifetime::terminal) continue;
      if (run.state() != StepRun::State::ended) return;
      if (!worst || run.exit_code() > worst->exit_code()) worst = &run;
    }
    if (!worst) return;
    if (worst->exit_code() == 0) return ending_.complete();
    const plan::Step& step = worst->step();
    ending_.fail({.step = step.name,
                  .node = step.nodes[0],
                  .summary = fmt::format("{} exited with status {}", step.name, worst->exit_code())});
  }

  void record_gpus(std::string_view stage) {
    if (!follows_gpus(plan_)) return;
    for (const auto& [name, node] : nodes_->nodes()) {
      journal_.record({.type = record::EventType::gpu_state,
                       .node = name,
                       .message = std::string(stage),
                       .data = node::to_json(node.gpus)});
    }
  }

  void wind_down() {
    // After start-up the package is not marked interrupted, so that finished points keep their power figures.
    if (telemetry_ && journal_.phase() <= Phase::startup) telemetry_->collector().interrupted();
    if (journal_.phase() == Phase::startup && ending_.verdict().status == Status::failed) {
      status_.update(plan_.job_id, "failed", "benchmark", journal_.mask().apply(ending_.verdict().cause->summary));
    }
    gate_.reset();
    if (benchmarks_) benchmarks_->stop();
    later_.cancel();
    provenance_.stop_reading();
    idle_.reset();
    const bool has_served = journal_.phase() > Phase::startup;
    journal_.enter(Phase::teardown);
    if (steps_ && nodes_->lost_nodes().empty() && !ending_.was_signalled()) {
      if (ending_.verdict().status == Status::failed) hold();
      if (ending_.verdict().status == Status::completed && has_served)
        keeps_servers_ = kernels_->publish([this] { let_servers_go(); });
    }
    shutdown_.emplace(
        context_, steps_ ? &*steps_ : nullptr, *nodes_, telemetry_.get(), [this] { return keeps_servers_; },
        [this] { finish(); });
  }

  void hold() {
    if (plan_.hold_on_failure_s == Seconds(0)) return;
    keeps_servers_ = true;
    const record::Cause& cause = *ending_.verdict().cause;
    journal_.record({.type = record::EventType::job_held,
                     .step = cause.step,
                     .message = cause.summary + (cause.evidence.empty() ? "" : ": " + cause.evidence),
                     .data = Json::Object{{"until", unix_now() + plan_.hold_on_failure_s.count()}}});
    journal_.say(fmt::format(
        "the job is held for {0}; `srtctl exec {1} --step {2}` opens a shell, and `srtctl cancel {1}` ends it",
        format_duration(plan_.hold_on_failure_s), plan_.job_id, plan_.find_step(cause.step) ? cause.step : "NAME"));
    later_.after(plan_.hold_on_failure_s, [this] { let_servers_go(); });
  }

  void let_servers_go() {
    if (std::exchange(keeps_servers_, false)) later_.after({}, [this] { shutdown_->update(); });
  }

  void kill_everything() {
    if (shutdown_) shutdown_->kill_everything();
  }

  void write_records() { ending_.write_records(provenance_, nodes_->nodes(), shutdown_->power_outcome()); }

  void finish() {
    // The steps have ended, so no step can write another secret into the logs.
    if (const Result<> opened = journal_.mask().mask_and_open_logs(context_.directory); !opened)
      log::warning("{}", opened.error().message);
    write_records();
    const record::Verdict& verdict = ending_.verdict();
    const Status told = verdict.status == Status::cancelled ? Status::failed : verdict.status;
    status_.update(
        plan_.job_id, name_of(told), "cleanup", verdict.cause ? verdict.cause->summary : "Job completed",
        Json::Object{{"completed_at", format_utc(verdict.ended_at)}, {"exit_code", told == Status::completed ? 0 : 1}});
    const Callback leave = [this] {
      later_.after(kStatusPatience, [this] { loop_.stop(); });
      status_.when_sent([this] { loop_.stop(); });
    };
    if (!origin_.advances_sweep) return leave();
    // Advance the sweep while this job still holds its nodes, so that a faulty node is excluded before another job can
    // get it.
    sweep_call_.emplace(loop_, advance_command(), kSweepPatience, [leave](const auto&) { leave(); });
  }

  process::Command advance_command() const { return {{context_.directory.program(), "advance", origin_.sweep}}; }

  EventLoop& loop_;
  net::HttpClient http_{loop_};
  plan::Plan plan_;
  Journal journal_;
  results::ResultFiles result_files_;
  Context context_;
  Provenance provenance_;
  Ending ending_;
  StatusApi status_{http_, plan_.site};
  Origin origin_ = read_origin(context_.directory);

  std::optional<NodeWatch> nodes_;
  std::optional<SocketGuard> sockets_;
  std::optional<StepGraph> steps_;
  std::unique_ptr<TelemetryWatch> telemetry_;
  std::optional<BenchmarkQueue> benchmarks_;
  std::optional<HealthGate> gate_;
  std::optional<KernelCache> kernels_;
  std::optional<IdleWatch> idle_;
  std::optional<Shutdown> shutdown_;
  std::optional<process::Capture> sweep_call_;

  Instant started_ = now();
  bool preparing_ = false;
  bool keeps_servers_ = false;
  Timer later_{loop_};
};

/// The frozen plan with its nodes named. Their addresses stay references until the agents report them.
Result<plan::Plan> place_plan(const plan::Plan& frozen, const launch::Launcher& launcher,
                              const record::JobDirectory& job) {
  std::vector<plan::Host> hosts = launcher.hosts();
  if (std::ssize(hosts) < frozen.nodes) {
    return fail("the plan needs {}, but the allocation has {}", count_of(frozen.nodes, "node"), hosts.size());
  }
  for (int position = 0; position < frozen.nodes; ++position)
    hosts[position].address = plan::host_reference(position).address;
  plan::Plan plan = plan::resolve(frozen, frozen.job_id, hosts);
  TRY(provide_runtime_files(plan, job));
  TRY(store_plan(plan, job));
  return plan;
}

}  // namespace

Result<record::Verdict> supervise(const record::JobDirectory& job, Venue venue) {
  raise_descriptor_limit();
  const plan::Plan frozen = TRY(plan::read_plan(job.frozen_plan()));
  if (path_exists(job.events()))
    return fail("job {} has run before, and its results are not overwritten", frozen.job_id);
  // If the file system has no locks, the job runs without the lock.
  const Result<Descriptor> lock = lock_file(job.supervisor_lock());
  TRY(SecretMask(frozen, job).close_logs(job));
  EventLoop loop;
  const auto launcher =
      TRY(venue == Venue::slurm ? launch::slurm_launcher(loop, frozen.nodes) : launch::local_launcher(loop, frozen));
  plan::Plan plan = TRY(place_plan(frozen, *launcher, job));
  log::copy_to(job.job_log(plan.job_id));
  return Supervisor(loop, *launcher, std::move(plan), job, TRY(open_for_append(job.events()))).run();
}

}  // namespace srtctl::job
