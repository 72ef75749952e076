#pragma once

// A small job with telemetry, for tests and the scrape benchmark.

#include "srtctl/plan/plan.hpp"

namespace srtctl::test {

/// Hosts n0, n1, ... on loopback addresses of their own. The first prefills and the others decode.
inline plan::Plan sample_plan(int hosts, int port, const std::vector<int>& gpus) {
  plan::Plan plan{.name = "sample", .job_id = "7", .benchmarks = {{.type = "custom", .concurrencies = {4}}}};
  plan::Step exporter{.name = "dcgm", .kind = plan::StepKind::exporter, .argv = {"dcgm-exporter"}};
  for (int i = 0; i < hosts; ++i) {
    const std::string name = fmt::format("n{}", i);
    plan.hosts.push_back({name, fmt::format("127.0.0.{}", i + 1)});
    exporter.nodes.push_back(name);
    plan.steps.push_back({.name = "worker-" + name,
                          .kind = plan::StepKind::worker,
                          .role = i == 0 ? "prefill" : "decode",
                          .index = i,
                          .nodes = {name},
                          .gpus = gpus});
  }
  plan.steps.push_back(exporter);
  plan.telemetry = {.required = true, .gpu = plan::Leg{{"dcgm"}, port}};
  return plan;
}

/// The lines of one metric for four GPUs, with the labels that dcgm-exporter gives them.
inline std::string dcgm_family(std::string_view host, std::string_view metric, double value) {
  std::string text = fmt::format("# HELP {0} What this field measures, in its unit.\n# TYPE {0} gauge\n", metric);
  for (int gpu = 0; gpu < 4; ++gpu) {
    text += fmt::format(
        "{0}{{gpu=\"{1}\",UUID=\"GPU-{2:0>8}-0000-0000-0000-00000000000{1}\",pci_bus_id=\"0000000{1}:06:00.0\","
        "device=\"nvidia{1}\",modelName=\"NVIDIA GB200\",Hostname=\"{2}.rack-12.cluster.example.com\","
        "DCGM_FI_DRIVER_VERSION=\"580.105.05\"}} {3}\n",
        metric, gpu, host, value);
  }
  return text;
}

}  // namespace srtctl::test
