#pragma once

#include "srtctl/yaml/fields.hpp"

namespace srtctl::cluster {

struct GpuLabels {
  std::string index;
  std::string identity;
  Words instance;

  void fields(yaml::Fields& table);
};

struct GpuMetric {
  std::string metric;
  std::string scope;

  void fields(yaml::Fields& table);
};

struct GpuMetrics {
  GpuMetric power;
  GpuMetric gpu_util;
  GpuMetric sm_active;
  GpuMetric temperature;

  void fields(yaml::Fields& table);
};

/// A Prometheus exporter that runs on each worker node.
struct Exporter {
  std::string container_image;
  int port = 0;
  std::string command;
  std::string binary;
  std::string kind = "dcgm";
  std::optional<GpuLabels> gpu_labels;
  std::optional<GpuMetrics> gpu_metrics;

  void fields(yaml::Fields& table);
};

/// A named set of GPU clock and power settings. Only the cluster file can define one, so a recipe never needs
/// privileged commands.
struct GpuProfile {
  std::string description;
  std::optional<int> sm_clock_mhz;
  std::optional<int> power_limit_w;
  std::optional<int> boost_slider;
  Words apply;
  Words check;
  Words restore;

  void fields(yaml::Fields& table);
};

}  // namespace srtctl::cluster
