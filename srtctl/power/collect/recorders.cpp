#include "srtctl/power/collect/recorders.hpp"

namespace srtctl::power {
namespace {

std::vector<PageOrigin> origins_of(const plan::Plan& plan, const plan::Leg& leg) {
  std::vector<PageOrigin> origins;
  for (const plan::Step& step : plan.steps) {
    if (!has(leg.steps, step.name)) continue;
    for (const std::string& node : step.nodes) origins.push_back({step.name, node});
  }
  return origins;
}

Result<WatchSpec> watch_of(const plan::Plan& plan, WatchSpec spec, const PageOrigin& origin, int port,
                           std::string_view path = "/metrics") {
  const plan::Host* host = plan.find_host(origin.host);
  if (!host || host->address.empty()) return fail("the address of {} is not known", origin.host);
  spec.origin = origin;
  spec.url = net::http_url(host->address, port, path);
  return spec;
}

Result<> add_gpu_leg(const plan::Plan& plan, const Package& package, Recorders& recorders) {
  const plan::Telemetry& telemetry = *plan.telemetry;
  recorders.gpu = TRY(GpuRecorder::create(plan, package));
  const WatchSpec spec{.recorder = recorders.gpu.get(),
                       .schedule = {.interval = telemetry.interval_s, .timeout = telemetry.request_timeout_s},
                       .stake = telemetry.required ? Stake::required : Stake::best_effort,
                       .startup_timeout = telemetry.startup_timeout_s};
  for (const PageOrigin& origin : origins_of(plan, *telemetry.gpu)) {
    if (!recorders.gpu->expects_gpus_on(origin.host)) continue;
    recorders.watches.push_back(TRY(watch_of(plan, spec, origin, telemetry.gpu->port)));
  }
  return {};
}

Result<std::unique_ptr<CpuRecorder>> add_cpu_record(const plan::Plan& plan, const Path& manifest,
                                                    const plan::CpuLog& pace, Recorders& recorders) {
  const std::vector<PageOrigin> origins = origins_of(plan, *plan.telemetry->cpu);
  Words hosts;
  for (const PageOrigin& origin : origins) hosts.push_back(origin.host);
  auto recorder = TRY(CpuRecorder::create(manifest, hosts, plan.simulated));
  // If one exporter is recorded twice, the second recorder reports problems only if it is required.
  const Stake usual_stake = recorders.cpu ? Stake::nothing : Stake::best_effort;
  const WatchSpec spec{.recorder = recorder.get(),
                       .schedule = {.interval = pace.interval_s, .timeout = plan.telemetry->request_timeout_s},
                       .stake = pace.required ? Stake::required : usual_stake,
                       .startup_timeout = pace.startup_timeout_s};
  for (const PageOrigin& origin : origins) {
    recorders.watches.push_back(TRY(watch_of(plan, spec, origin, plan.telemetry->cpu->port)));
  }
  return recorder;
}

Result<> add_engine_metrics(const plan::Plan& plan, const Path& logs, Recorders& recorders) {
  const plan::EngineMetrics& metrics = *plan.telemetry->engine_metrics;
  recorders.engines = TRY(EngineRecorder::create(logs / metrics.storage_subdir));
  // An engine that answers slowly is busy with the benchmark, so the request is not sent again.
  const WatchSpec spec{
      .recorder = recorders.engines.get(),
      .schedule = {.interval = metrics.interval_s, .timeout = plan.telemetry->request_timeout_s, .insistent = false}};
  for (const plan::MetricsPage& page : metrics.pages) {
    recorders.watches.push_back(TRY(watch_of(plan, spec, {page.step, page.node}, page.port, page.path)));
  }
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
    recorders.cpu = TRY(add_cpu_record(plan, package.cpu_manifest(), pace, recorders));
  }
  if (telemetry.cpu && telemetry.cpu_log) {
    const Path manifest = package.logs / telemetry.cpu_log->storage_subdir / "manifest.json";
    recorders.cpu_log = TRY(add_cpu_record(plan, manifest, *telemetry.cpu_log, recorders));
  }
  if (telemetry.engine_metrics) TRY(add_engine_metrics(plan, package.logs, recorders));
  return recorders;
}

}  // namespace srtctl::power
