#include "srtctl/power/collect/recorders.hpp"

namespace srtctl::power {
namespace {

std::vector<plan::MetricsPage> pages_of(const plan::Plan& plan, const plan::Leg& leg) {
  std::vector<plan::MetricsPage> pages;
  for (const plan::Step& step : plan.steps) {
    if (!has(leg.steps, step.name)) continue;
    for (const std::string& node : step.nodes) pages.push_back({step.name, node, leg.port});
  }
  return pages;
}

/// Lets the newest recorder read one page.
Result<> add_watch(const plan::Plan& plan, WatchSpec spec, const plan::MetricsPage& page, Recorders& recorders) {
  const plan::Host* host = plan.find_host(page.node);
  if (!host || host->address.empty()) return fail("the address of {} is not known", page.node);
  spec.origin = page;
  spec.url = net::http_url(host->address, page.port, page.path);
  spec.recorder = recorders.all.back().get();
  recorders.watches.push_back(std::move(spec));
  return {};
}

Result<> add_gpu_leg(const plan::Plan& plan, const Package& package, Recorders& recorders) {
  const plan::Telemetry& telemetry = *plan.telemetry;
  auto recorder = TRY(GpuRecorder::create(plan, package));
  recorders.gpu = recorder.get();
  recorders.all.push_back(std::move(recorder));
  const WatchSpec spec{.schedule = {.interval = telemetry.interval_s, .timeout = telemetry.request_timeout_s},
                       .stake = telemetry.required ? Stake::required : Stake::best_effort,
                       .startup_timeout = telemetry.startup_timeout_s};
  for (const plan::MetricsPage& page : pages_of(plan, *telemetry.gpu)) {
    if (recorders.gpu->expects_gpus_on(page.node)) TRY(add_watch(plan, spec, page, recorders));
  }
  return {};
}

Result<> add_cpu_record(const plan::Plan& plan, const Path& manifest, const plan::CpuLog& pace, Stake usual_stake,
                        Recorders& recorders) {
  const std::vector<plan::MetricsPage> pages = pages_of(plan, *plan.telemetry->cpu);
  recorders.all.push_back(TRY(make_cpu_recorder(manifest, mapped(pages, &plan::MetricsPage::node), plan.simulated)));
  const WatchSpec spec{.schedule = {.interval = pace.interval_s, .timeout = plan.telemetry->request_timeout_s},
                       .stake = pace.required ? Stake::required : usual_stake,
                       .startup_timeout = pace.startup_timeout_s};
  for (const plan::MetricsPage& page : pages) TRY(add_watch(plan, spec, page, recorders));
  return {};
}

Result<> add_engine_metrics(const plan::Plan& plan, const Path& logs, Recorders& recorders) {
  const plan::EngineMetrics& metrics = *plan.telemetry->engine_metrics;
  recorders.all.push_back(TRY(make_engine_recorder(logs / metrics.storage_subdir)));
  // An engine that answers slowly is busy with the benchmark, so the request is not sent again.
  const Schedule schedule{
      .interval = metrics.interval_s, .timeout = plan.telemetry->request_timeout_s, .insistent = false};
  for (const plan::MetricsPage& page : metrics.pages) TRY(add_watch(plan, {.schedule = schedule}, page, recorders));
  return {};
}

}  // namespace

Result<Recorders> Recorders::create(const plan::Plan& plan, const Package& package) {
  const plan::Telemetry& telemetry = *plan.telemetry;
  Recorders recorders;
  if (telemetry.measures_power()) TRY(make_directories(package.windows()));
  if (telemetry.gpu) TRY(add_gpu_leg(plan, package, recorders));
  if (telemetry.cpu) {
    const plan::CpuLog pace{.interval_s = telemetry.interval_s, .startup_timeout_s = telemetry.startup_timeout_s};
    TRY(add_cpu_record(plan, package.cpu_manifest(), pace, Stake::best_effort, recorders));
  }
  if (telemetry.cpu && telemetry.cpu_log) {
    const Path manifest = package.logs / telemetry.cpu_log->storage_subdir / "manifest.json";
    // If one exporter is recorded twice, the second recorder reports problems only if it is required.
    TRY(add_cpu_record(plan, manifest, *telemetry.cpu_log, Stake::nothing, recorders));
  }
  if (telemetry.engine_metrics) TRY(add_engine_metrics(plan, package.logs, recorders));
  return recorders;
}

}  // namespace srtctl::power
