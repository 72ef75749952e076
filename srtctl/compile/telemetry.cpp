#include "srtctl/compile/telemetry.hpp"

#include "srtctl/base/expansion.hpp"
#include "srtctl/base/shell.hpp"
#include "srtctl/compile/lints/lints.hpp"
#include "srtctl/plan/host_paths.hpp"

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

plan::Leg add_built_in_exporter(Job& job, const std::string& role, int port, const Words& options = {}) {
  plan::Step step = exporter_step(job, role, port);
  step.argv = {job.path(std::string(plan::kProgramInContainer)), "exporter", role, "--port", std::to_string(port)};
  append(step.argv, options);
  plan::move_to_bare_host(job.plan, step);
  return {job.add_on_each(std::move(step), job.layout.occupied_nodes()), port};
}

plan::Leg add_exporter(Job& job, const std::string& role, const cluster::Exporter& given, const std::string& path) {
  if (given.kind == "nvml") return add_built_in_exporter(job, "gpu", given.port);
  plan::Step step = exporter_step(job, role, given.port);
  step.image = job.use_image(given.container_image, job.recipe.at(path + ".container_image"));
  const int interval_ms = std::min(100, job.recipe.telemetry.collect_interval_ms);
  step.argv = role == "dcgm" ? dcgm_exporter_command(job, given.port, interval_ms) : node_exporter_command(given.port);
  if (!given.binary.empty()) step.argv.front() = given.binary;
  if (!trim(given.command).empty()) {
    const auto words = shell_split(fill_placeholders(given.command, {{"port", std::to_string(given.port)}}));
    if (words) {
      step.argv = *words;
    } else {
      job.error(path + ".command", "bad-telemetry", "{}", words.error().message);
    }
  }
  return {job.add_on_each(std::move(step), job.layout.occupied_nodes()), given.port};
}

plan::GpuMapping mapping_of(const cluster::Exporter& exporter) {
  if (exporter.kind == "nvml") return {.power_scope = "gpu_device_board_as_reported_by_nvml", .sm_active_metric = ""};
  plan::GpuMapping mapping;
  if (exporter.kind == "custom") mapping.power_scope = "gpu_device_as_reported_by_its_exporter";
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
  job.error(path, "bad-telemetry", "{}", message);
}

void check_gpu_leg(Job& job, const cluster::Exporter& exporter) {
  if (!job.recipe.uses_gpus()) {
    refuse_telemetry(job, "telemetry.enabled", "a job without GPUs has no GPU power; measure `cpu_power` alone");
  }
  if (exporter.kind == "custom" && (exporter.command.empty() || !exporter.gpu_labels || !exporter.gpu_metrics)) {
    refuse_telemetry(job, "telemetry.dcgm_exporter.kind",
                     "a custom exporter needs `command`, `gpu_labels` and `gpu_metrics`");
  }
  if (exporter.kind == "nvml" && !(exporter.container_image + exporter.command + exporter.binary).empty()) {
    refuse_telemetry(job, "telemetry.dcgm_exporter.kind",
                     "the `nvml` exporter is built in, and takes no image or command");
  }
  if (!job.recipe.has_intact_benchmarks()) return;
  // A recipe may list an eval beside the benchmarks whose power is measured.
  bool any_marks_windows = false;
  for (const recipe::Benchmark& given : job.recipe.benchmarks) {
    if (!plan::marks_windows(plan::client_of(given.type))) continue;
    any_marks_windows = true;
    if (given.concurrencies.values.empty() && !given.search)
      refuse_telemetry(job, given.path("concurrencies"), "GPU power needs the benchmark's `concurrencies`");
  }
  if (!any_marks_windows) {
    refuse_telemetry(job, job.recipe.benchmarks.front().path("type"),
                     "GPU power needs a benchmark that marks its windows: `sa-bench`, `custom` or `manual`");
  }
}

void check_subdir(Job& job, std::string_view path, const std::string& subdir) {
  if (subdir.empty() || subdir.starts_with('/') || subdir.starts_with('~') || has(split(subdir, '/'), "..")) {
    refuse_telemetry(job, path, "`storage_subdir` must name a folder below the logs");
  }
}

void add_gpu_leg(Job& job, const cluster::Exporter& exporter) {
  check_gpu_leg(job, exporter);
  plan::Telemetry& telemetry = *job.plan.telemetry;
  telemetry.gpu = add_exporter(job, "dcgm", exporter, "telemetry.dcgm_exporter");
  telemetry.mapping = mapping_of(exporter);
  if (exporter.kind == "dcgm" && !telemetry.gpu->steps.empty()) {
    lint_dcgm_exporter(job, *job.plan.find_step(telemetry.gpu->steps.front()));
  }
  constexpr int kLongestSafeIntervalMs = 2500;
  if (job.recipe.telemetry.collect_interval_ms > kLongestSafeIntervalMs) {
    job.lints
        .warning(job.recipe.at("telemetry.collect_interval_ms"), "power-interval",
                 "at this interval a short delay makes a gap of over 3 s, which spoils a point")
        .help("use 1000 or less");
  }
}

void add_cpu_leg(Job& job) {
  const recipe::CpuPower& log = job.recipe.telemetry.cpu_power;
  recipe::CpuPowerExporter exporter = job.recipe.telemetry.cpu_power_exporter.value_or(recipe::CpuPowerExporter{});
  if (exporter.source == "auto") exporter.source = log.source;
  if (log.source != "auto" && log.source != exporter.source) {
    refuse_telemetry(job, "telemetry.cpu_power.source",
                     "one exporter serves `cpu_power` and `cpu_power_exporter`, so their sources must agree");
  }
  job.plan.telemetry->cpu = add_built_in_exporter(job, "cpu", exporter.port, {"--source", exporter.source});
  if (!log.enabled) return;
  check_other_subdir(job, "telemetry.cpu_power.storage_subdir", log.storage_subdir);
  job.plan.telemetry->cpu_log = {log.required, log.storage_subdir, Seconds(log.sample_interval_seconds),
                                 Seconds(log.startup_timeout_seconds)};
}

void add_power(Job& job) {
  const recipe::Telemetry& given = job.recipe.telemetry;
  check_subdir(job, "telemetry.storage_subdir", given.storage_subdir);
  if (!given.cpu_power.enabled && (given.cpu_power.required || given.cpu_power.source != "auto")) {
    refuse_telemetry(job, "telemetry.cpu_power", "`cpu_power` has `required` or a `source`, but is not enabled");
  }
  job.plan.telemetry = {.required = given.required,
                        .storage_subdir = given.storage_subdir,
                        .interval_s = Seconds(given.collect_interval_ms / 1000.0),
                        .request_timeout_s = Seconds(given.request_timeout_seconds),
                        .startup_timeout_s = Seconds(given.startup_timeout_seconds),
                        .clock_sync_check = given.clock_sync_check,
                        .samples_version = given.samples_version,
                        .inferencex_artifact = given.inferencex_artifact};
  if (job.workflow.labels && job.recipe.tree["telemetry"]["samples_version"].is_null())
    job.plan.telemetry->samples_version = inferencex::readable_samples_version(job.workspace_files());
  const bool wants_cpu = given.cpu_power_exporter || given.cpu_power.enabled;
  if (given.dcgm_exporter) {
    add_gpu_leg(job, *given.dcgm_exporter);
  } else if (!wants_cpu) {
    add_gpu_leg(job,
                job.settings.cluster.default_gpu_exporter.value_or(cluster::Exporter{.port = 9401, .kind = "nvml"}));
  }
  if (wants_cpu) add_cpu_leg(job);
  if (given.inferencex_artifact && job.settings.purpose == Purpose::launch && !job.workflow.labels) {
    refuse_telemetry(job, "telemetry.inferencex_artifact",
                     "the artifact is named after RESULT_FILENAME, which is not set");
  }
}

}  // namespace

void check_other_subdir(Job& job, std::string_view path, const std::string& subdir) {
  check_subdir(job, path, subdir);
  const auto folder = [](const std::string& name) { return (Path(name) / "").lexically_normal().native(); };
  if (job.plan.telemetry && folder(subdir).starts_with(folder(job.plan.telemetry->storage_subdir))) {
    refuse_telemetry(job, path, "this `storage_subdir` must lie outside `telemetry.storage_subdir`");
  }
}

void add_telemetry(Job& job) {
  if (!job.recipe.is_intact({"telemetry", "observability"})) return;
  if (job.recipe.telemetry.enabled && !job.workflow.eval_only) add_power(job);
  const recipe::Tachometer& tachometer = job.recipe.observability.tachometer;
  if (tachometer.enabled == false) return;
  if (tachometer.dcgm_exporter && !(job.plan.telemetry && job.plan.telemetry->gpu)) {
    add_exporter(job, "dcgm", *tachometer.dcgm_exporter, "observability.tachometer.dcgm_exporter");
  }
  if (tachometer.node_exporter)
    add_exporter(job, "node", *tachometer.node_exporter, "observability.tachometer.node_exporter");
}

Words dcgm_exporter_command(const Job& job, int port, int collect_interval_ms) {
  return {"dcgm-exporter",
          fmt::format("--collect-interval={}", collect_interval_ms),
          "--address",
          fmt::format(":{}", port),
          "-f",
          job.script("dcgm-counters-noprof.csv")};
}

Words node_exporter_command(int port) {
  return {"/bin/node_exporter",           fmt::format("--web.listen-address=:{}", port),
          "--collector.disable-defaults", "--collector.cpu",
          "--collector.infiniband",       "--collector.meminfo"};
}

}  // namespace srtctl::compile
