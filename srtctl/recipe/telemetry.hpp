#pragma once

#include "srtctl/cluster/gpu.hpp"

namespace srtctl::recipe {

struct CpuPowerExporter {
  int port = 9405;
  std::string source = "auto";

  void fields(yaml::Fields& table);
};

struct CpuPower {
  bool enabled = false;
  std::string source = "auto";
  bool required = false;
  double sample_interval_seconds = 0.1;
  double startup_timeout_seconds = 30;
  std::string storage_subdir = "cpu_power";

  void fields(yaml::Fields& table);
};

struct Telemetry {
  bool enabled = false;
  bool required = false;
  std::string provider;
  int collect_interval_ms = 1000;
  std::string storage_subdir = "power";
  bool clock_sync_check = true;
  double startup_timeout_seconds = 30;
  double request_timeout_seconds = 2;
  std::optional<cluster::Exporter> dcgm_exporter;
  std::optional<CpuPowerExporter> cpu_power_exporter;
  CpuPower cpu_power;
  int samples_version = 3;
  bool inferencex_artifact = false;
  bool startup_probe = false;
  std::string gpu_profile;

  void fields(yaml::Fields& table);
};

struct Tachometer {
  std::optional<bool> enabled;
  int collect_interval_ms = 1000;
  std::string storage_subdir = "tachometer";
  std::optional<cluster::Exporter> dcgm_exporter;
  std::optional<cluster::Exporter> node_exporter;

  void fields(yaml::Fields& table);
};

struct AutomaticNsys {
  bool enabled = true;

  void fields(yaml::Fields& table);
};

struct Observability {
  bool enabled = false;
  bool enable_otel = false;
  std::string otel_endpoint;
  bool scrape_metrics = true;
  std::optional<double> scrape_interval_seconds;
  Tachometer tachometer;
  AutomaticNsys nsys;

  void fields(yaml::Fields& table);
};

}  // namespace srtctl::recipe
