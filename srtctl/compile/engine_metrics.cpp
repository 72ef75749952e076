#include <climits>
#include "srtctl/compile/passes.hpp"

#include "srtctl/compile/engines/engine.hpp"
#include "srtctl/compile/telemetry.hpp"

namespace srtctl::compile {
namespace {

std::optional<plan::MetricsPage> metrics_page_of(const Job& job, const plan::Step& step) {
  if (!step.leads_a_worker() && step.kind != plan::StepKind::frontend) return std::nullopt;
  for (const std::string_view purpose : {"metrics", "sys", "http"}) {
    const int* port = step.ports.find(purpose);
    if (port == nullptr) continue;
    const bool is_own_server = purpose == "http" && !job.recipe.uses_dynamo();
    const std::string_view path =
        is_own_server ? engine_of(job.recipe.main_engine()).server_metrics_path : kUsualMetricsPath;
    return plan::MetricsPage{step.name, step.nodes.front(), *port, std::string(path)};
  }
  return std::nullopt;
}

}  // namespace

void add_engine_metrics(Job& job) {
  plan::Activity& activity = job.plan.activity;
  for (const plan::Step& step : job.plan.steps) {
    if (auto page = metrics_page_of(job, step)) activity.pages.push_back(*std::move(page));
  }
  for (const recipe::Role* role : job.recipe.roles.active()) {
    const Engine& engine = engine_of(job.recipe, *role);
    for (const auto& [all, own] : {std::pair{&activity.request_gauges, engine.request_gauges},
                                   {&activity.waiting_gauges, engine.waiting_gauges},
                                   {&activity.kv_gauges, engine.kv_gauges}}) {
      for (const std::string_view gauge : split_blanks(own)) add_once(*all, std::string(gauge));
    }
    if (const auto limit = engine.batch_limit ? engine.batch_limit(*role) : std::nullopt)
      activity.batch_limits[role->name] = static_cast<int>(std::min<std::int64_t>(*limit, INT_MAX));
  }
  if (job.recipe.uses_dynamo()) activity.request_gauges.emplace_back("dynamo_frontend_inflight_requests");

  const recipe::Observability& given = job.recipe.observability;
  if (!(given.enabled && given.scrape_metrics) && given.tachometer.enabled != true) return;
  check_other_subdir(job, "observability.tachometer.storage_subdir", given.tachometer.storage_subdir);
  plan::EngineMetrics metrics{
      given.tachometer.storage_subdir,
      Seconds(given.scrape_interval_seconds.value_or(given.tachometer.collect_interval_ms / 1000.0)), activity.pages};
  if (!job.plan.telemetry) job.plan.telemetry.emplace();
  job.plan.telemetry->engine_metrics = std::move(metrics);
}

}  // namespace srtctl::compile
