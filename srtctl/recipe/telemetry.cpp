#include "srtctl/recipe/telemetry.hpp"

namespace srtctl::recipe {
namespace {

constexpr yaml::Rules kCpuSources{.choices = "auto acpi dcgm rapl"};

}  // namespace

void CpuPowerExporter::fields(yaml::Fields& table) {
  table.add("port", port, "The port on each worker node.", {.min = 1, .max = 65535});
  table.add("source", source, "Which sensors to read.", kCpuSources);
}

void CpuPower::fields(yaml::Fields& table) {
  table.add("enabled", enabled, "Keep a second, finer record of CPU power. It starts the CPU exporter too.");
  table.add("source", source, "Which sensors to read.", kCpuSources);
  table.add("required", required, "Fail the job if a node's CPU power cannot be read.");
  table.add("sample_interval_seconds", sample_interval_seconds, "The time between samples.",
            {.max = 3, .positive = true});
  table.add("startup_timeout_seconds", startup_timeout_seconds, "How long the exporter may take to answer.",
            {.positive = true});
  table.add("storage_subdir", storage_subdir, "The folder below `logs`.");
}

void Telemetry::fields(yaml::Fields& table) {
  table.add("enabled", enabled, "Measure power.");
  table.add("required", required, "Fail the job without valid power figures.");
  table.add("provider", provider, "The kind of telemetry. There is only one.", {.choices = "dcgm-power"});
  table.add("collect_interval_ms", collect_interval_ms, "The time between samples.", {.min = 1, .max = 3000});
  table.add("storage_subdir", storage_subdir, "The folder below `logs`.");
  table.add("clock_sync_check", clock_sync_check, "Check that the nodes' clocks are synchronised.");
  table.add("startup_timeout_seconds", startup_timeout_seconds, "How long exporters may take to answer.",
            {.positive = true});
  table.add("request_timeout_seconds", request_timeout_seconds, "The limit for one scrape.", {.positive = true});
  table.add("dcgm_exporter", dcgm_exporter,
            "The GPU exporter. Default: the cluster's, else the built-in one; none if only CPU power is asked for.");
  table.add("cpu_power_exporter", cpu_power_exporter, "Measure CPU power with the built-in exporter.");
  table.add("cpu_power", cpu_power, "A finer record of CPU power.");
  table.add("samples_version", samples_version, "The version of `samples.csv`, for older readers.",
            {.min = 1, .max = 3});
  table.add("inferencex_artifact", inferencex_artifact,
            "Write InferenceX's `power_audit_*` folder into the job directory.");
  table.add("startup_probe", startup_probe,
            "Time a few kernels on each GPU before the engines load. Works without `enabled`.");
  table.add("gpu_profile", gpu_profile, "One of the cluster file's `gpu_profiles`. Works without `enabled`.");
  table.unused("collector_join_timeout_seconds", "How long to wait for the collector to stop.");
  table.also_known("default_frequency");
}

void Tachometer::fields(yaml::Fields& table) {
  table.add("enabled", enabled,
            "If true, the engines' metrics are recorded. If false, none of these exporters starts.");
  table.add("collect_interval_ms", collect_interval_ms, "The time between two readings of the engines' metrics.",
            {.min = 1});
  table.add("storage_subdir", storage_subdir, "The metrics' folder below `logs`.");
  table.add("dcgm_exporter", dcgm_exporter, "A GPU exporter, unless `telemetry` has one.");
  table.add("node_exporter", node_exporter, "A host exporter.");
  for (const std::string_view key :
       {"process_exporter", "default_gpu_exporter", "default_exporters", "binary_path", "sync_interval_secs",
        "shutdown_grace_secs", "compaction_threads", "extra_metadata"}) {
    table.unused(key, "For the Parquet scraper.");
  }
}

void AutomaticNsys::fields(yaml::Fields& table) {
  table.add("enabled", enabled, "Profile with `observability.enabled`; use `profiling` instead.", {.unused = true});
  for (const std::string_view key : {"capture_window", "report_timeout_secs", "nvtx_injection_path", "cpu_sampling"}) {
    table.unused(key, "For that profile.");
  }
}

void Observability::fields(yaml::Fields& table) {
  table.add("enabled", enabled,
            "Record the engines' metrics; turn on Dynamo's span logs and request trace, and TRT-LLM's statistics.");
  table.add("enable_otel", enable_otel, "Export Dynamo's traces.");
  table.add("otel_endpoint", otel_endpoint, "Where to export the traces.");
  table.add("tachometer", tachometer, "Exporters for general metrics. Only those named here start.");
  table.add("nsys", nsys, "Automatic profiling.");
  table.add("scrape_metrics", scrape_metrics, "If false, `enabled` does not record the engines' metrics.");
  table.add("scrape_interval_seconds", scrape_interval_seconds, "Replaces `tachometer.collect_interval_ms`.",
            {.positive = true});
  for (const std::string_view key : {"scrape_output", "build_dashboard"}) {
    table.unused(key, "For the raw metrics scraper.");
  }
}

}  // namespace srtctl::recipe
