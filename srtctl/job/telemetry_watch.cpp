#include "srtctl/job/telemetry_watch.hpp"

#include "srtctl/launch/step_script.hpp"
#include "srtctl/results/layout.hpp"

namespace srtctl::job {
namespace {

constexpr int kMostExporterRestarts = 3;
constexpr Seconds kExporterBackoff{0.5};

/// Returns the name of the planned step, without the suffix of a restart.
std::string planned_name(const std::string& name) { return name.substr(0, name.find('@')); }

}  // namespace

Result<> TelemetryWatch::start(Callback on_ready) {
  for (const plan::Step& step : context_.plan.steps) {
    if (step.kind != plan::StepKind::exporter) continue;
    for (const std::string& host : step.nodes) exporters_[{step.name, host}].running_as = step.name;
  }
  power::CollectorCallbacks callbacks{
      .on_ready = [this, on_ready = std::move(on_ready)](const auto& lacks) { on_sensors_proved(lacks, on_ready); },
      .on_warning = [this](const auto& host, const auto& message) { context_.journal.warn(message, "", host); },
      .on_exporter_down = [this](const auto& step, const auto& host) { on_exporter_down(step, host); }};
  const power::Package package = results::package_of(context_.plan, context_.directory, context_.result_files);
  collector_ = TRY(power::Collector::start(context_.loop, context_.plan, package, std::move(callbacks)));
  return {};
}

/// The launcher reports an exporter's end itself, unless one task among several exits with status 0. This function
/// covers that case.
void TelemetryWatch::on_exporter_down(const std::string& step_name, const std::string& host) {
  const auto found = exporters_.find({step_name, host});
  if (found != exporters_.end() && found->second.running_as == step_name)
    restart(step_name, host, fmt::format("{} on {} no longer accepts connections", step_name, host));
}

void TelemetryWatch::on_sensors_proved(const std::vector<power::Shortfall>& shortfalls, const Callback& on_ready) {
  if (shortfalls.empty()) {
    ready_ = true;
    if (!exporters_.empty())
      context_.journal.tell({.type = record::EventType::sensors_ready, .message = "power telemetry is running"});
    return on_ready();
  }
  record::Cause cause{.kind = record::Fault::telemetry_not_ready,
                      .help = "the exporter's log, logs/telemetry_*.out, may say more"};
  Words texts;
  std::set<std::string> failing_hosts;
  for (const power::Shortfall& shortfall : shortfalls) {
    texts.push_back(shortfall.text);
    failing_hosts.insert(shortfall.host);
    // The log of an exporter that has been restarted is the likeliest to show why.
    const auto exporter = exporters_.find({shortfall.step, shortfall.host});
    if (cause.step.empty() || (exporter != exporters_.end() && exporter->second.restarts > 0)) {
      cause.step = shortfall.step;
      cause.node = shortfall.host;
    }
  }
  cause.summary = "power is required, but " + join(texts, "; ");
  // Sensors that fail on some nodes and work on others are those nodes' fault.
  const bool works_elsewhere =
      std::ranges::any_of(exporters_, [&](const auto& entry) { return !failing_hosts.contains(entry.first.second); });
  cause.retry = works_elsewhere ? record::Retry::elsewhere : record::Retry::never;
  context_.fail(std::move(cause));
}

void TelemetryWatch::update() {
  const auto is_unstarted_exporter = [](const StepRun& run) {
    return run.step().kind == plan::StepKind::exporter && (run.awaits_turn() || run.awaits_container());
  };
  if (launched_ || std::ranges::any_of(steps_.runs(), is_unstarted_exporter)) return;
  launched_ = true;
  collector_->exporters_launched();
}

bool TelemetryWatch::handle_fault(const plan::Step& step, const record::Cause& cause) {
  if (step.kind != plan::StepKind::exporter) return false;
  for (const std::string& host : step.nodes) {
    const bool is_down = host == cause.node || !steps_.run_of(step.name).is_running();
    const std::string planned = planned_name(step.name);
    if (is_down && exporters_[{planned, host}].running_as == step.name) {
      restart(planned, host, host == cause.node ? cause.summary : fmt::format("{} ended on {}", step.name, host));
    }
  }
  return true;
}

void TelemetryWatch::restart(const std::string& step_name, const std::string& host, const std::string& why) {
  if (!restarting_) return;
  Exporter& exporter = exporters_.at({step_name, host});
  exporter.running_as.clear();
  if (exporter.restarts == kMostExporterRestarts) {
    context_.journal.warn(fmt::format("{}; giving up after {} restarts", why, exporter.restarts), step_name, host);
    return collector_->exporter_lost(step_name, host);
  }
  context_.journal.warn(why + "; restarting it", step_name, host);
  plan::Step again = *context_.plan.find_step(step_name);
  again.name = fmt::format("{}@{}_r{}", step_name, host, exporter.restarts + 1);
  again.log = launch::log_name(again, host);
  // The restarted exporter gets its own log, because two writers must not share a file on a network file system.
  if (again.log == context_.plan.find_step(step_name)->log) again.log = again.name + ".out";
  again.nodes = {host};
  again.ntasks = 1;
  // The first restart is immediate, because a gap of 3 s makes a point invalid.
  exporter.backoff = std::make_unique<Timer>(context_.loop);
  exporter.backoff->after(kExporterBackoff * exporter.restarts++, [this, &exporter, again] {
    exporter.running_as = again.name;
    context_.journal.record(
        {.type = record::EventType::step_restarted, .step = planned_name(again.name), .node = again.nodes[0]});
    steps_.start_extra(again);
  });
}

}  // namespace srtctl::job
