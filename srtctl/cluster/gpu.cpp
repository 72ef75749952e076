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
  table.add("kind", kind, "`nvml` is the built-in exporter. `custom` needs `command`, `gpu_labels` and `gpu_metrics`.",
            {.choices = "dcgm nvml custom"});
  table.add("container_image", container_image, "The exporter's image, or an alias. Only `nvml` needs none.",
            {.required = !table.when(kind == "nvml")});
  table.add("port", port, "The port that it serves `/metrics` on.", {.required = true, .min = 1, .max = 65535});
  table.add("command", command, "Replaces the default command. `{port}` is filled in; no shell runs.");
  table.add("binary", binary, "Replaces the program of the default command.");
  table.add("gpu_labels", gpu_labels, "Which labels identify a GPU.");
  table.add("gpu_metrics", gpu_metrics, "Which metrics to read.");
}

void GpuProfile::fields(yaml::Fields& table) {
  table.add("description", description, "What the profile is for.");
  table.add("sm_clock_mhz", sm_clock_mhz, "The SM clock. Without `apply`, Slurm sets it through `--gpu-freq`.",
            {.min = 1});
  table.add("power_limit_w", power_limit_w, "The power cap. Needs `apply`.", {.min = 1});
  table.add("boost_slider", boost_slider, "The boost slider's position. Needs `apply` and `check`.", {.min = 0});
  table.add("apply", apply, "Shell commands that make the settings, on each worker node before the engines start.");
  table.add("check", check,
            "Shell commands that fail if a setting is not in force. srtctl reads the clock and the power cap back by "
            "itself.");
  table.add("restore", restore, "Shell commands that undo `apply`, however the job ends.");
}

}  // namespace srtctl::cluster
