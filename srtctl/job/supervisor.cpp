// One thread and one loop take a job through its phases. Everything waits on an event or a deadline.

#include "srtctl/job/supervisor.hpp"

#include <csignal>

#include "srtctl/base/limits.hpp"
#include "srtctl/job/diagnosis.hpp"
#include "srtctl/job/finish.hpp"
#include "srtctl/job/freeze.hpp"
#include "srtctl/job/health_gate.hpp"
#include "srtctl/job/node_fitness.hpp"
#include "srtctl/job/provenance.hpp"
#include "srtctl/job/runtime_files.hpp"
#include "srtctl/job/shutdown.hpp"
#include "srtctl/job/status_api.hpp"
#include "srtctl/launch/slurm_commands.hpp"
#include "srtctl/plan/references.hpp"
#include "srtctl/process/run.hpp"

namespace srtctl::job {
namespace {

using record::Phase;
using record::Status;

/// A crash reaches the benchmark, as failed requests, about as soon as it reaches us. The crash is the cause.
constexpr Seconds kWaitForTheRealCause{0.3};
/// After Slurm's SIGTERM its SIGKILL is on the way, so the records are written by then whatever still runs.
constexpr Seconds kHurriedShutdown{2.5};
/// A cancel reaches the steps and us at once, and a step's end may be the first that we hear of it.
constexpr Seconds kSameMoment{1};
constexpr Seconds kStatusPatience{1};
constexpr Seconds kSweepPatience{60};
constexpr std::string_view kClosingMark = "= ";

class Supervisor {
 public:
  Supervisor(EventLoop& loop, launch::Launcher& launcher, plan::Plan plan, const record::JobDirectory& job,
             Descriptor events)
      : loop_(loop),
        plan_(std::move(plan)),
        journal_(std::move(events), SecretMask(plan_)),
        context_{loop, launcher, http_, journal_, plan_, job, [this](record::Cause cause) { fail(std::move(cause)); }},
        provenance_(plan_, job) {}

  record::Verdict run() {
    journal_.on_write_failure = [this](const Error& error) { fail_to_write(error); };
    journal_.tell({.type = "job_started",
                   .message = fmt::format("{}job {} ({}) starts on {}", plan_.simulated ? "simulated " : "",
                                          plan_.job_id, plan_.name, count_of(plan_.nodes, "node")),
                   .data = Json::Object{{"format", record::kEventsFormat}, {"simulated", plan_.simulated}}});
    Json metadata = plan_.metadata;
    metadata.set("head_node", plan_.hosts.front().name);
    status_.update(plan_.job_id, "starting", "starting", "Job started",
                   Json::Object{{"started_at", format_utc(verdict_.started_at)}, {"metadata", metadata}});
    journal_.enter(Phase::node_checks);
    nodes_.emplace(context_, [this] { check(start_job()); });
    loop_.run();
    return verdict_;
  }

 private:
  Result<> start_job() {
    const Fitness fitness = judge_nodes(plan_, nodes_->nodes(), context_.launcher.is_local());
    for (const std::string& warning : fitness.warnings) journal_.warn(warning);
    for (const record::Cause& fault : fitness.faults) fail(fault);
    if (verdict_.cause) return {};

    std::vector<plan::Host> hosts = context_.launcher.hosts();
    for (plan::Host& host : hosts) {
      if (host.address.empty()) host.address = nodes_->nodes().at(host.name).report->address;
    }
    plan_ = plan::resolve(plan_, plan_.job_id, hosts);
    TRY(store_plan(plan_, context_.directory));
    TRY(write_generated_files(plan_, context_.directory));

    const auto on_tolerated_fault = [this](const plan::Step& step, const record::Cause& cause) {
      return telemetry_ && telemetry_->handle_fault(step, cause);
    };
    steps_.emplace(context_, StepGraph::Callbacks{[this] { advance(); }, on_tolerated_fault});
    if (plan_.telemetry) telemetry_ = TRY(TelemetryWatch::start(context_, *steps_, [this] { advance(); }));
    for (const std::string& host : fitness.unsynchronised) telemetry_->collector().clock_not_synchronised(host);
    journal_.enter(Phase::host_setup);
    // Nothing is changed on a host before what undoes it is in place.
    steps_->open(plan::Stage::teardown);
    return {};
  }

  /// Moves on as far as the state of the steps allows.
  void advance() {
    if (shutdown_) return shutdown_->update();
    if (verdict_.cause) return;
    if (journal_.phase() == Phase::host_setup && steps_->all_ready(plan::Stage::teardown)) {
      if (!std::exchange(preparing_, true)) return steps_->open(plan::Stage::prepare);
      if (steps_->all_ready(plan::Stage::prepare)) return start_serving();
    }
    if (journal_.phase() == Phase::startup) {
      if (gate_) gate_->update();
      if (telemetry_) telemetry_->update();
      if (!gate_ && (!telemetry_ || telemetry_->is_ready())) start_measuring();
    }
    if (journal_.phase() == Phase::benchmark && steps_->all_ready(plan::Stage::measure)) end(Status::completed);
    if (journal_.phase() == Phase::serving) check_terminal_steps();
  }

  void start_serving() {
    journal_.enter(Phase::startup);
    record_gpus("before_load");
    steps_->open(plan::Stage::serve);
    gate_.emplace(context_, *steps_, *nodes_, [this] { on_healthy(); });
    status_.update(plan_.job_id, "starting", "head_infrastructure", "Starting services");
    status_.update(plan_.job_id, "workers", "workers", "Starting workers");
    status_.update(plan_.job_id, "frontend", "frontend", "Starting the frontend");
    paperwork_.after(Seconds(0.5), [this] { std::ignore = provenance_.write_lockfile(nodes_->nodes()); });
  }

  void on_healthy() {
    gate_.reset();
    steps_->mark_serving();
    provenance_.stop_reading();
    journal_.tell(
        {.type = "healthy",
         .message = fmt::format("serving at {} after {}", net::http_url(plan_.health.address, plan_.health.port),
                                format_duration(since(started_)))});
    check(write_json_file(context_.directory.server_ready(), Json::Object{{"ready_at_unix", unix_now()}}));
    record_gpus("serving");
    advance();
    paperwork_.after(Seconds(0.2), [this] {
      if (origin_.advances_sweep) sweep_call_.emplace(loop_, advance_command(), kSweepPatience, [](const auto&) {});
    });
  }

  void start_measuring() {
    const bool measures = std::ranges::find(plan_.steps, plan::Stage::measure, &plan::Step::stage) != plan_.steps.end();
    journal_.enter(measures ? Phase::benchmark : Phase::serving);
    status_.update(plan_.job_id, "benchmark", "benchmark", measures ? "Running the benchmark" : "Serving");
    steps_->open(plan::Stage::measure);
  }

  void check_terminal_steps() {
    const StepRun* worst = nullptr;
    for (const StepRun& run : steps_->runs()) {
      if (run.step().lifetime != plan::Lifetime::terminal) continue;
      if (run.state() != StepRun::State::ended) return;
      if (!worst || run.exit_code() > worst->exit_code()) worst = &run;
    }
    if (!worst) return;
    if (worst->exit_code() == 0) return end(Status::completed);
    const plan::Step& step = worst->step();
    fail({.step = step.name,
          .node = step.nodes[0],
          .summary = fmt::format("{} exited with status {}", step.name, worst->exit_code())});
  }

  void record_gpus(std::string_view stage) {
    for (const auto& [name, node] : nodes_->nodes()) {
      if (node.gpus.empty() || !follows_gpus(plan_)) continue;
      journal_.record(
          {.type = "gpu_state", .node = name, .message = std::string(stage), .data = node::to_json(node.gpus)});
    }
  }

  // --- Ending ---

  void check(const Result<>& written) {
    if (!written) fail_to_write(written.error());
  }

  void fail_to_write(const Error& error) {
    fail({.kind = contains(error.message, "space") || contains(error.message, "quota") ? "disk-full" : "file-system",
          .summary = error.message,
          .retry = record::Retry::as_is,
          .help = "once there is room, `srtctl bundle create` recovers the points that were finished"});
  }

  void fail(record::Cause cause) {
    const auto is_benchmarks = [this](const record::Cause& of) {
      const plan::Step* step = plan_.find_step(of.step);
      return step && step->stage == plan::Stage::measure;
    };
    // A step's last task reports again what its first one has.
    if (shutdown_ ||
        (verdict_.cause && !cause.step.empty() && verdict_.cause->step == cause.step && cause.kind.empty()))
      return;
    if (cause.kind.empty() && !slurm_state_in_log(context_.directory, plan_.job_id).empty()) {
      return ending_.after({}, [this] { on_signal(SIGTERM); });
    }
    cause.phase = journal_.phase();
    journal_.tell({.type = "failure", .step = cause.step, .node = cause.node, .message = cause.summary},
                  log::Level::error);
    if (verdict_.cause && !is_benchmarks(*verdict_.cause)) return;
    ending_.after(is_benchmarks(cause) ? kWaitForTheRealCause : Seconds(0), [this] { end(Status::failed); });
    verdict_.cause = std::move(cause);
    failed_at_ = now();
  }

  void on_signal(int signal) {
    if (signal == SIGUSR1) return on_time_warning();
    const bool is_local = context_.launcher.is_local();
    if (std::exchange(signalled_, true) && is_local && shutdown_) return shutdown_->kill_everything();
    const std::string state = is_local ? "" : slurm_state_in_log(context_.directory, plan_.job_id);
    const bool only_a_symptom = verdict_.cause && verdict_.cause->kind.empty() && since(failed_at_) < kSameMoment;
    if (!concluded_ && (only_a_symptom || (!shutdown_ && !verdict_.cause)))
      interrupt(state.empty() ? "CANCELLED" : state);
    if (!is_local) hurry_.after(kHurriedShutdown, [this] { write_records(); });
  }

  /// Slurm may warn up to a minute sooner than it was asked to, and that minute may finish a point.
  void on_time_warning() {
    const Seconds early = plan_.time_limit_s - launch::warning_lead(plan_) - since(started_);
    time_limit_.after(early < Seconds(90) ? early : Seconds(0), [this] {
      if (!shutdown_ && !verdict_.cause) interrupt("TIMEOUT");
    });
  }

  void interrupt(std::string_view slurm_state) {
    Interruption interruption = interruption_for(slurm_state);
    interruption.cause.phase = verdict_.cause ? verdict_.cause->phase : journal_.phase();
    journal_.tell({.type = "interrupted", .message = interruption.cause.summary + "; stopping"});
    verdict_.cause = std::move(interruption.cause);
    verdict_.status = interruption.status;
    end(interruption.status);
  }

  void end(Status status) {
    if (shutdown_) return;
    verdict_.status = status;
    // Now, since what the other steps log as they are stopped would bury the cause.
    if (status == Status::failed) diagnosed_ = diagnose(*verdict_.cause, plan_, context_.directory);
    // A server that was only to serve has no windows to lose.
    const bool cut_short = status != Status::completed && journal_.phase() != Phase::serving;
    if (telemetry_ && cut_short && journal_.phase() == Phase::startup) telemetry_->collector().interrupted();
    gate_.reset();
    provenance_.stop_reading();
    journal_.enter(Phase::teardown);
    shutdown_.emplace(context_, steps_ ? &*steps_ : nullptr, *nodes_, telemetry_.get(), [this] { finish(); });
  }

  void write_records() {
    if (!std::exchange(concluded_, true)) conclude_verdict();
    verdict_.warnings = journal_.warnings();
    verdict_.ended_at = unix_now();
    std::ignore = provenance_.write_lockfile(nodes_->nodes(), &verdict_);
    for (const Result<>& written :
         {write_results(verdict_, plan_, context_.directory),
          write_bundle(plan_, context_.directory, context_.directory.bundle()).map([](const auto&) {})}) {
      if (written) continue;
      log::error("{}", written.error().message);
      if (verdict_.status != Status::completed) continue;
      verdict_.status = Status::failed;
      verdict_.cause = record::Cause{.phase = Phase::teardown,
                                     .kind = "file-system",
                                     .summary = written.error().message,
                                     .help = "`srtctl bundle create` gathers what there is"};
      std::ignore = write_json_file(context_.directory.verdict(), to_json(verdict_));
    }
  }

  void conclude_verdict() {
    if (verdict_.status == Status::failed && diagnosed_) verdict_.cause = diagnosed_;
    for (const std::string& mismatch : provenance_.mismatches()) journal_.warn(mismatch);
    verdict_.ended_at = unix_now();
    verdict_ = conclude(std::move(verdict_), plan_, context_.directory);
    const power::Outcome* power = shutdown_ ? shutdown_->power_outcome() : nullptr;
    if (power && !power->publishable && verdict_.status == Status::completed && !power->reasons.empty()) {
      const std::string summary = "the power package cannot be published: " + join(power->reasons, "; ");
      if (power->fails_job) {
        verdict_.status = Status::failed;
        verdict_.cause = record::Cause{.phase = Phase::benchmark, .kind = "power-invalid", .summary = summary};
      } else {
        journal_.warn(summary);
      }
    }
    journal_.enter(Phase::finished);
    journal_.record({.type = "job_ended", .message = std::string(name_of(verdict_.status))});
    const std::string account = describe(verdict_);
    for (const std::string_view line : split_lines(account)) log::keep(fmt::format("{}{}", kClosingMark, line));
  }

  void finish() {
    hurry_.cancel();
    write_records();
    const bool completed = verdict_.status == Status::completed;
    status_.update(plan_.job_id, completed ? "completed" : (verdict_.status == Status::timeout ? "timeout" : "failed"),
                   "cleanup", verdict_.cause ? verdict_.cause->summary : "Job completed",
                   Json::Object{{"completed_at", format_utc(verdict_.ended_at)}, {"exit_code", completed ? 0 : 1}});
    const Callback leave = [this] {
      ending_.after(kStatusPatience, [this] { loop_.stop(); });
      status_.when_sent([this] { loop_.stop(); });
    };
    paperwork_.cancel();
    if (!origin_.advances_sweep) return leave();
    // While this job still holds its nodes, so that a bad one is excluded before another job can be given it.
    sweep_call_.emplace(loop_, advance_command(), kSweepPatience, [leave](const auto&) { leave(); });
  }

  process::Command advance_command() const { return {{context_.directory.program(), "advance", origin_.sweep}}; }

  EventLoop& loop_;
  net::HttpClient http_{loop_};
  plan::Plan plan_;
  Journal journal_;
  Context context_;
  Provenance provenance_;
  StatusApi status_{http_, plan_.site};
  Origin origin_ = read_origin(context_.directory);
  SignalWatch signals_{loop_, {SIGTERM, SIGINT, SIGHUP, SIGUSR1}, [this](int signal) { on_signal(signal); }};

  std::optional<NodeWatch> nodes_;
  std::optional<StepGraph> steps_;
  std::unique_ptr<TelemetryWatch> telemetry_;
  std::optional<HealthGate> gate_;
  std::optional<Shutdown> shutdown_;
  std::optional<process::Capture> sweep_call_;

  Instant started_ = now();
  Instant failed_at_;
  record::Verdict verdict_{.started_at = unix_now()};
  std::optional<record::Cause> diagnosed_;
  bool preparing_ = false;
  bool signalled_ = false;
  bool concluded_ = false;
  Timer ending_{loop_};
  Timer hurry_{loop_};
  Timer time_limit_{loop_};
  Timer paperwork_{loop_};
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
  if (launcher.is_local()) std::ranges::for_each(plan.steps, plan::move_to_bare_host);
  TRY(store_plan(plan, job));
  return plan;
}

}  // namespace

bool is_closing_line(std::string_view line) { return line.substr(line.find(' ') + 1).starts_with(kClosingMark); }

Result<record::Verdict> supervise(const record::JobDirectory& job, Venue venue) {
  raise_descriptor_limit();
  const plan::Plan frozen = TRY(plan::read_plan(job.frozen_plan()));
  if (path_exists(job.events()))
    return fail("job {} has run before, and its results are not overwritten", frozen.job_id);
  // Where the file system has no locks, the job runs all the same.
  const Result<Descriptor> lock = lock_file(job.supervisor_lock());
  EventLoop loop;
  const auto launcher =
      TRY(venue == Venue::slurm ? launch::slurm_launcher(loop) : launch::local_launcher(loop, frozen));
  plan::Plan plan = TRY(place_plan(frozen, *launcher, job));
  log::copy_to(job.job_log(plan.job_id));
  return Supervisor(loop, *launcher, std::move(plan), job, TRY(open_for_append(job.events()))).run();
}

}  // namespace srtctl::job
