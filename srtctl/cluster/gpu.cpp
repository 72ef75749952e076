#include "srtctl/cluster/gpu.hpp"

namespace srtctl::cluster {

void GpuLabels::fields(yaml::Fields& table) {
  table.add("index", index, "The label that holds a GPU's index.", {.required = true});
  table.add("identity", identity, "The label that tells one GPU from all others.", {.required = true});
  table.add("instance", instance, "Labels that are set only on a partition of a GPU.");
}

void GpuMetric::fields(yaml::Fields& table) {
  table.add("metric", metric, "The metric's name.", {.required = true});
  table.add("scope", scope, "What the reading covers; recorded with power samples.");
}

void GpuMetrics::fields(yaml::Fields& table) {
  table.add("power", power, "Watts.", {.required = true});
  table.add("gpu_util", gpu_util, "Utilisation in percent.");
  table.add("sm_active", sm_active, "The active share of the multiprocessors, from 0 to 1.");
  table.add("temperature", temperature, "Degrees Celsius.");
}

void Exporter::fields(yaml::Fields& table) {
  table.add("container_image", container_image, "The exporter's image, or an alias.", {.required = true});
  table.add("port", port, "The port that it serves `/metrics` on.", {.required = true, .min = 1, .max = 65535});
  table.add("command", command, "Replaces the default command. `{port}` is filled in; no shell runs.");
  table.add("binary", binary, "Replaces the program of the default command.");
  table.add("kind", kind, "`custom` needs `command`, `gpu_labels` and `gpu_metrics`.", {.choices = "dcgm custom"});
  table.add("gpu_labels", gpu_labels, "Which labels identify a GPU.");
  table.add("gpu_metrics", gpu_metrics, "Which metrics to read.");
}

void GpuProfile::fields(yaml::Fields& table) { table.add("description", description, "What the profile is for."); }

}  // namespace srtctl::cluster
