#include "srtctl/job/benchmark_queue.hpp"

#include "srtctl/base/json_record.hpp"
#include "srtctl/job/diagnosis.hpp"

namespace srtctl::job {
namespace {

constexpr Seconds kDrainPoll{0.25};
/// Engines drop a request when its connection closes, but SGLang refreshes its gauges only every 30 s when idle.
constexpr Seconds kDrainLimit{120};
constexpr int kLooksForAHang = 20;
/// The period is long enough not to disturb a worker. A simulated point is a hundred times as short, so it needs a
/// shorter period.
constexpr Seconds kEngineLoadPeriod{2};
constexpr Seconds kSimulatedEngineLoadPeriod{0.05};
constexpr int kTriesForEngineLoad = 10;

}  // namespace

BenchmarkQueue::BenchmarkQueue(const Context& context, StepGraph& steps, Callback on_done)
    : context_(context), steps_(steps), on_done_(std::move(on_done)), activity_(context), deadline_(context.loop) {}

void BenchmarkQueue::begin() {
  if (context_.plan.gpus().disaggregated()) record_engine_load(kTriesForEngineLoad);
  start_next();
}

/// If the workers publish no such metrics, the job stops asking after a few tries.
void BenchmarkQueue::record_engine_load(int tries_left) {
  if (tries_left == 0) return;
  engine_load_.ask(context_.plan.simulated ? kSimulatedEngineLoadPeriod : kEngineLoadPeriod,
                   [this, tries_left](const ActivityWatch::Reading& server) {
                     std::ignore = record::append_engine_loads(context_.directory, server.roles);
                     record_engine_load(server.roles.empty() ? tries_left - 1 : kTriesForEngineLoad);
                   });
}

bool BenchmarkQueue::handle_fault(const plan::Step& step, const record::Cause& cause) {
  const std::vector<plan::Benchmark>& benchmarks = context_.plan.benchmarks;
  const plan::Benchmark* owner = find_where(benchmarks, [&](const plan::Benchmark& benchmark) {
    return benchmark.step == step.name || benchmark.setup_step == step.name;
  });
  if (!owner) return false;
  blame(*owner, diagnose(cause, context_.plan, context_.directory));
  steps_.run_of(step.name).stop();
  // If every benchmark has failed in its set-up, there is no reason to go on loading the model.
  if (context_.journal.phase() == record::Phase::startup && faults_.size() == benchmarks.size()) context_.fail(cause);
  return true;
}

void BenchmarkQueue::blame(const plan::Benchmark& benchmark, record::Cause cause) {
  if (faults_.contains(benchmark.name)) return;
  cause.phase = context_.journal.phase();
  context_.journal.warn(cause.summary + "; the job goes on", cause.step, cause.node);
  faults_.emplace(benchmark.name, std::move(cause));
}

void BenchmarkQueue::record_end(const plan::Benchmark& benchmark) {
  const auto fault = faults_.find(benchmark.name);
  const Json cause = fault == faults_.end() ? Json() : record_to_json(fault->second);
  context_.journal.record({.type = record::EventType::benchmark_ended, .step = benchmark.step, .data = cause});
}

void BenchmarkQueue::start_next() {
  const std::vector<plan::Benchmark>& benchmarks = context_.plan.benchmarks;
  // Skip the benchmarks that have failed in their set-up.
  while (next_ < benchmarks.size() && faults_.contains(benchmarks[next_].name)) record_end(benchmarks[next_++]);
  if (next_ == benchmarks.size()) return on_done_();
  running_ = &benchmarks[next_++];
  steps_.give_turn(running_->step);
  active_at_ = now();
  // The native client notices a stall by itself, and saves what it has.
  if (running_->is_listed && running_->client != plan::Client::native) watch_for_hang();
}

void BenchmarkQueue::update() {
  if (!running_ || !steps_.run_of(running_->step).has_been_ready()) return;
  const plan::Benchmark& ended = *std::exchange(running_, nullptr);
  activity_.forget();
  record_end(ended);
  // Check the server after a failure too, even if no benchmark follows. A dying server would be the real cause.
  const bool server_is_needed = next_ < context_.plan.benchmarks.size() || faults_.contains(ended.name);
  if (!ended.is_listed || !server_is_needed) return start_next();
  deadline_.after(kDrainLimit, [this, &ended] {
    give_up_on_server(fmt::format("{} after the benchmark {} had ended, the server {}", format_duration(kDrainLimit),
                                  ended.name, prober_ ? "did not answer a request" : "still held requests"));
  });
  next_ < context_.plan.benchmarks.size() ? drain() : prove_server();
}

/// A healthy client may be silent for hours. So a client counts as hung only if the server is known to be idle too.
void BenchmarkQueue::watch_for_hang() {
  activity_.ask(running_->idle_limit_s / kLooksForAHang, [this](const ActivityWatch::Reading& server) {
    StepRun& run = steps_.run_of(running_->step);
    const bool is_yet_to_run = run.awaits_turn() || run.awaits_container();
    const std::string log_end = read_tail(run.logs().front(), 1024);
    if (std::exchange(log_end_, log_end) != log_end || server.requests != 0 || is_yet_to_run) active_at_ = now();
    if (since(active_at_) < running_->idle_limit_s) return watch_for_hang();
    blame(*running_, {.step = running_->step,
                      .kind = record::Fault::benchmark_hung,
                      .summary = fmt::format("{} printed nothing and sent no request for {}", running_->step,
                                             format_duration(running_->idle_limit_s)),
                      .log = run.step().log,
                      .help = "if it needs that long, raise its `stall_timeout_seconds`"});
    run.stop();
  });
}

void BenchmarkQueue::drain() {
  activity_.ask(kDrainPoll,
                [this](const ActivityWatch::Reading& server) { server.requests > 0 ? drain() : prove_server(); });
}

void BenchmarkQueue::prove_server() {
  auto requests = filtered(context_.plan.health.probes, [](const plan::Probe& probe) { return !probe.body.empty(); });
  prober_ = std::make_unique<Prober>(context_.loop, context_.http, std::move(requests), nullptr, [this] {
    deadline_.cancel();
    start_next();
    prober_.reset();
  });
}

void BenchmarkQueue::stop() {
  engine_load_.forget();
  activity_.forget();
  deadline_.cancel();
  prober_.reset();
}

void BenchmarkQueue::give_up_on_server(std::string summary) {
  stop();
  context_.fail({.kind = record::Fault::server_stuck, .summary = std::move(summary), .retry = record::Retry::as_is});
}

}  // namespace srtctl::job
