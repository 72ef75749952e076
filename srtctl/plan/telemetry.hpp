#pragma once

#include <optional>
#include <string>
#include <vector>

#include "srtctl/base/clock.hpp"
#include "srtctl/base/enums.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::plan {

/// Which labels and metrics of an exporter's page mean what. The defaults are dcgm-exporter's.
struct GpuMapping {
  std::string index_label = "gpu";
  std::string identity_label = "UUID";
  Words instance_labels = {"GPU_I_ID", "GPU_I_PROFILE"};
  std::string power_metric = "DCGM_FI_DEV_POWER_USAGE";
  std::string power_scope = "gpu_device_board_as_reported_by_dcgm";
  std::string utilization_metric = "DCGM_FI_DEV_GPU_UTIL";
  std::string sm_active_metric = "DCGM_FI_PROF_SM_ACTIVE";
  std::string temperature_metric = "DCGM_FI_DEV_GPU_TEMP";
};
BOOST_DESCRIBE_STRUCT(GpuMapping, (),
                      (index_label, identity_label, instance_labels, power_metric, power_scope, utilization_metric,
                       sm_active_metric, temperature_metric))

/// The exporters for one kind of sensor. A job can have a GPU leg and a CPU leg.
struct Leg {
  Words steps;  // One step for each heterogeneous group. The collector polls the nodes of these steps.
  int port = 0;
};
BOOST_DESCRIBE_STRUCT(Leg, (), (steps, port))

/// A second recording of the CPU exporters, with its own interval.
struct CpuLog {
  bool required = false;
  std::string storage_subdir = "cpu_power";
  Seconds interval_s{0.1};
  Seconds startup_timeout_s{30};
};
BOOST_DESCRIBE_STRUCT(CpuLog, (), (required, storage_subdir, interval_s, startup_timeout_s))

/// A step's own Prometheus page.
struct MetricsPage {
  std::string step;
  std::string node;
  int port = 0;
  std::string path = "/metrics";
};
BOOST_DESCRIBE_STRUCT(MetricsPage, (), (step, node, port, path))

struct EngineMetrics {
  std::string storage_subdir = "tachometer";
  Seconds interval_s{1};
  std::vector<MetricsPage> pages;
};
BOOST_DESCRIBE_STRUCT(EngineMetrics, (), (storage_subdir, interval_s, pages))

/// What the collector records. It expects samples of the workers' GPUs, and windows of the plan's benchmarks.
struct Telemetry {
  bool required = false;
  std::string storage_subdir = "power";
  Seconds interval_s{1};
  Seconds request_timeout_s{2};
  Seconds startup_timeout_s{30};
  bool clock_sync_check = true;
  std::optional<Leg> gpu;
  GpuMapping mapping;
  int samples_version = 3;
  bool inferencex_artifact = false;  // Write `power_audit_*` into the job directory.
  std::optional<Leg> cpu;
  std::optional<CpuLog> cpu_log;
  std::optional<EngineMetrics> engine_metrics;

  bool measures_power() const { return gpu || cpu; }
};
BOOST_DESCRIBE_STRUCT(Telemetry, (),
                      (required, storage_subdir, interval_s, request_timeout_s, startup_timeout_s, clock_sync_check,
                       gpu, mapping, samples_version, inferencex_artifact, cpu, cpu_log, engine_metrics))

}  // namespace srtctl::plan
