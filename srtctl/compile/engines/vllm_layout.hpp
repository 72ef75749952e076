#pragma once

#include "srtctl/compile/engines/engine.hpp"

namespace srtctl::compile {

struct VllmSettings {
  std::string dp_launch_mode = "per_node";
  bool set_visible_devices = false;
  std::string vllm_serve_binary = "vllm";
};

enum class DataParallel {
  none,        // vLLM handles data parallelism itself, or there is none.
  node_local,  // Each node runs whole replicas, in one process.
  spanning,    // A replica covers several nodes.
  per_gpu,
};

struct VllmShape {
  DataParallel layout = DataParallel::none;
  int replicas = 1;
  int replica_gpus = 1;
  int local_replicas = 1;  // The replicas on each node.
};

VllmShape vllm_shape(const recipe::Recipe& recipe, const Worker& worker);

void lay_out_vllm(Job& job, Worker& worker, Ports& ports);

/// A data-parallel worker registers with Dynamo once for each process that takes requests.
int vllm_dynamo_instances(const recipe::Recipe& recipe, const Worker& worker);

}  // namespace srtctl::compile
