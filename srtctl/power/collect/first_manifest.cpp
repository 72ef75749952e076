#include "srtctl/power/collect/first_manifest.hpp"

#include <map>

#include "srtctl/base/shell.hpp"
#include "srtctl/base/version.hpp"

namespace srtctl::power {
namespace {

Json utilization_metrics(const plan::Telemetry& telemetry) {
  Json::Array metrics;
  const auto add = [&](const char* column, const std::string& metric, const char* unit) {
    if (metric.empty() || telemetry.samples_version < 2) return;
    metrics.emplace_back(Json::Object{{"column", column}, {"source_metric", metric}, {"unit", unit}});
  };
  add("gpu_util_pct", telemetry.mapping.utilization_metric, "percent");
  add("sm_active", telemetry.mapping.sm_active_metric, "fraction");
  return metrics;
}

Json exporter_record(const plan::Plan& plan) {
  const plan::Leg& leg = *plan.telemetry->gpu;
  const plan::Step* found = leg.steps.empty() ? nullptr : plan.find_step(leg.steps[0]);
  const plan::Step step = found ? *found : plan::Step{};
  // The format requires an image's name, even for an exporter that runs without an image.
  return Json::Object{{"container_image_resolved", step.image.empty() ? "none (the bare host)" : step.image},
                      {"container_image_sha256", nullptr},
                      {"port", leg.port},
                      {"command", shell_join(step.argv)}};
}

}  // namespace

Expectations expectations_of(const plan::Plan& plan) {
  std::map<GpuKey, std::vector<Assignment>> assignments;
  for (const plan::Step& step : plan.steps) {
    if (step.kind != plan::StepKind::worker) continue;
    for (int i = 0; i < std::ssize(step.nodes); ++i) {
      const Assignment assignment{enum_named<Role>(step.role).value_or(Role::agg), step.index,
                                  step.rank.value_or(0) + i, step.het_group};
      for (const int gpu : step.gpus_on(i)) assignments[{step.nodes[i], gpu}].push_back(assignment);
    }
  }
  Expectations expected;
  for (auto& [key, of_gpu] : assignments) expected.devices.push_back({key.host, key.index, std::move(of_gpu)});
  for (const plan::Benchmark& benchmark : plan.benchmarks) {
    if (!benchmark.marks_windows()) continue;
    for (const record::PointId& point : benchmark.points()) {
      expected.windows.push_back(
          {benchmark.type, point.concurrency, benchmark.is_listed ? benchmark.name : "", point.repeat});
    }
  }
  return expected;
}

Json first_manifest(const plan::Plan& plan) {
  const plan::Telemetry& telemetry = *plan.telemetry;
  const Json none = Json::Array{};
  Json manifest = Json::Object{
      {"schema_version", 1},
      {"producer", kProducer},
      {"producer_version", version()},
      {"producer_git_commit", text_or_null(build_commit())},
      {"source_metric", telemetry.mapping.power_metric},
      {"unit", "W"},
      {"power_scope", telemetry.mapping.power_scope},
      {"samples_schema_version", telemetry.samples_version},
      {"utilization_metrics", utilization_metrics(telemetry)},
      {"temperature_metric", text_or_null(telemetry.samples_version < 3 ? "" : telemetry.mapping.temperature_metric)},
      {"timestamp_source", kClockName},
      {"job_id", plan.job_id},
      {"run_name", plan.name},
      {"sample_interval_seconds", telemetry.interval_s.count()},
      {"request_timeout_seconds", telemetry.request_timeout_s.count()},
      {"max_scrape_duration_seconds", nullptr},
      {"required", telemetry.required},
      {"started_at_unix", unix_now()},
      {"stopped_at_unix", nullptr},
      {"status", "starting"},
      {"publication_valid", nullptr},
      {"dcgm_exporter", exporter_record(plan)},
      {"expected_devices", none},
      {"observed_devices", none},
      {"expected_windows", none},
      {"scrape_count", 0},
      {"sample_row_count", 0},
      {"samples_sha256", nullptr},
      {"window_validations", none},
      {"artifact_errors", none},
      {"clock_sync_failures", none},
      {"reason_codes", none}};
  store_expectations(manifest, expectations_of(plan));
  for (const plan::Benchmark& benchmark : plan.benchmarks) {
    // Neither a search nor a `manual` benchmark knows its concurrencies in advance.
    if (benchmark.search || benchmark.step.empty())
      manifest.edit_members()["searches"].push_back(benchmark.is_listed ? benchmark.name : "");
  }
  sign_manifest(manifest, plan.simulated);
  return manifest;
}

}  // namespace srtctl::power
