#include "srtctl/compile/telemetry.hpp"

#include <set>

#include "srtctl/base/expansion.hpp"
#include "srtctl/base/shell.hpp"

namespace srtctl::compile {
namespace {

plan::Step exporter_step(const Job& job, const std::string& role, int port) {
  plan::Step step = job.container_step(role + "-exporter", plan::StepKind::exporter, role, job.layout.head);
  step.ports["metrics"] = port;
  step.srun_options = job.recipe.srun_options;
  step.shell = false;
  step.preamble.clear();
  step.log = fmt::format("telemetry_{}_exporter.out", role);
  step.on_failure = plan::OnFailure::warn;
  return step;
}

plan::Leg add_exporter(Job& job, const std::string& role, const cluster::Exporter& given, const std::string& path) {
  plan::Step step = exporter_step(job, role, given.port);
  step.image = job.use_image(given.container_image, job.recipe.at(path + ".container_image"));
  step.argv = role == "dcgm" ? dcgm_exporter_command(given.port) : node_exporter_command(given.port);
  if (!given.binary.empty()) step.argv.front() = given.binary;
  if (!trim(given.command).empty()) {
    const auto words = shell_split(fill_placeholders(given.command, {{"port", std::to_string(given.port)}}));
    if (words) {
      step.argv = *words;
    } else {
      job.diagnostics.error(job.recipe.at(path + ".command"), "bad-telemetry", "{}", words.error().message);
    }
  }
  return {job.add_on_each(std::move(step), job.layout.occupied_nodes()), given.port};
}

plan::Leg add_cpu_exporter(Job& job, const recipe::CpuPowerExporter& given) {
  plan::Step step = exporter_step(job, "cpu", given.port);
  step.argv = {std::string(plan::kProgramInContainer),
               "exporter",
               "cpu",
               "--port",
               std::to_string(given.port),
               "--source",
               given.source};
  plan::move_to_bare_host(step);
  return {job.add_on_each(std::move(step), job.layout.occupied_nodes()), given.port};
}

plan::GpuMapping mapping_of(const cluster::Exporter& exporter) {
  plan::GpuMapping mapping;
  if (const auto& labels = exporter.gpu_labels) {
    mapping.index_label = labels->index;
    mapping.identity_label = labels->identity;
    mapping.instance_labels = labels->instance;
  }
  if (const auto& metrics = exporter.gpu_metrics) {
    mapping.power_metric = metrics->power.metric;
    if (!metrics->power.scope.empty()) mapping.power_scope = metrics->power.scope;
    mapping.utilization_metric = metrics->gpu_util.metric;
    mapping.sm_active_metric = metrics->sm_active.metric;
    mapping.temperature_metric = metrics->temperature.metric;
  }
  return mapping;
}

void refuse_telemetry(Job& job, std::string_view path, std::string_view message) {
  job.diagnostics.error(job.recipe.at(path), "bad-telemetry", "{}", message);
}

void check_gpu_leg(Job& job, const cluster::Exporter& exporter) {
  const recipe::Benchmark& benchmark = job.recipe.benchmark;
  if (exporter.kind == "custom" && (exporter.command.empty() || !exporter.gpu_labels || !exporter.gpu_metrics)) {
    refuse_telemetry(job, "telemetry.dcgm_exporter.kind",
                     "a custom exporter needs `command`, `gpu_labels` and `gpu_metrics`");
  }
  if (!job.recipe.is_intact({"benchmark"})) return;
  if (!is_one_of(benchmark.type, {"sa-bench", "custom", "manual"})) {
    refuse_telemetry(job, "benchmark.type",
                     "GPU power needs a benchmark that marks its windows: `sa-bench`, `custom` or `manual`");
  }
  const std::vector<int>& points = benchmark.concurrencies.values;
  if (points.empty() || std::set(points.begin(), points.end()).size() < points.size()) {
    refuse_telemetry(job, "benchmark.concurrencies", "GPU power needs `benchmark.concurrencies`, each once");
  }
}

void add_power(Job& job) {
  const recipe::Telemetry& given = job.recipe.telemetry;
  const std::string& subdir = given.storage_subdir;
  if (subdir.empty() || subdir.starts_with('/') || subdir.starts_with('~') || has(split(subdir, '/'), "..")) {
    refuse_telemetry(job, "telemetry.storage_subdir", "`storage_subdir` must name a folder below the logs");
  }
  auto cpu = given.cpu_power_exporter;
  if (!cpu && given.cpu_power.enabled) cpu = {.source = given.cpu_power.source};
  const auto& gpu = given.dcgm_exporter || cpu ? given.dcgm_exporter : job.settings.cluster.default_gpu_exporter;
  if (!gpu && !cpu)
    return refuse_telemetry(job, "telemetry.enabled", "telemetry needs `dcgm_exporter` or `cpu_power_exporter`");

  plan::Telemetry& telemetry = job.plan.telemetry.emplace();
  telemetry = {.required = given.required || given.cpu_power.required,
               .storage_subdir = subdir,
               .interval_s = Seconds(given.collect_interval_ms / 1000.0),
               .request_timeout_s = Seconds(given.request_timeout_seconds),
               .startup_timeout_s = Seconds(given.startup_timeout_seconds),
               .clock_sync_check = given.clock_sync_check};
  if (gpu) {
    check_gpu_leg(job, *gpu);
    telemetry.gpu = add_exporter(job, "dcgm", *gpu, "telemetry.dcgm_exporter");
    telemetry.mapping = mapping_of(*gpu);
  }
  if (cpu) telemetry.cpu = add_cpu_exporter(job, *cpu);
}

}  // namespace

void add_telemetry(Job& job) {
  if (!job.recipe.is_intact({"telemetry", "observability"})) return;
  if (job.recipe.telemetry.enabled && !job.is_switched_on("EVAL_ONLY")) add_power(job);
  const recipe::Tachometer& tachometer = job.recipe.observability.tachometer;
  if (tachometer.enabled == false) return;
  if (tachometer.dcgm_exporter && !(job.plan.telemetry && job.plan.telemetry->gpu)) {
    add_exporter(job, "dcgm", *tachometer.dcgm_exporter, "observability.tachometer.dcgm_exporter");
  }
  if (tachometer.node_exporter)
    add_exporter(job, "node", *tachometer.node_exporter, "observability.tachometer.node_exporter");
}

Words dcgm_exporter_command(int port, int collect_interval_ms) {
  return {"dcgm-exporter",
          fmt::format("--collect-interval={}", collect_interval_ms),
          "--address",
          fmt::format(":{}", port),
          "-f",
          runtime_file("dcgm-counters-noprof.csv")};
}

Words node_exporter_command(int port) {
  return {"/bin/node_exporter",           fmt::format("--web.listen-address=:{}", port),
          "--collector.disable-defaults", "--collector.cpu",
          "--collector.infiniband",       "--collector.meminfo"};
}

}  // namespace srtctl::compile
