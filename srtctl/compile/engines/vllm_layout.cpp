#include "srtctl/compile/engines/vllm_layout.hpp"

namespace srtctl::compile {
namespace {

bool check_data_parallel(Job& job, const Worker& worker, const VllmShape& shape) {
  const recipe::Role& role = *worker.role;
  const int local = static_cast<int>(worker.slots.front().gpus.size());
  const auto refuse = [&](const std::string& message) {
    if (worker.index > 0) return false;
    job.diagnostics.add(Severity::error, role.arg("data-parallel-size").place(), "data-parallel-layout", message)
        .also(job.recipe.at(role.size_path()), "the worker's GPUs follow from this");
    return false;
  };
  if (shape.layout == DataParallel::per_gpu) {
    return job.recipe.uses_dynamo() || refuse("`dp_launch_mode: per_gpu` needs the Dynamo frontend");
  }
  if (std::int64_t{shape.replicas} * shape.replica_gpus != worker.gpu_count()) {
    return refuse(fmt::format("{} of {} do not add up to the {} of each {} worker", count_of(shape.replicas, "replica"),
                              count_of(shape.replica_gpus, "GPU"), count_of(worker.gpu_count(), "GPU"), role.name));
  }
  if (std::max(local, shape.replica_gpus) % std::min(local, shape.replica_gpus) != 0) {
    return refuse(fmt::format("replicas of {} do not divide evenly over nodes of {}",
                              count_of(shape.replica_gpus, "GPU"), local));
  }
  return !role.find_arg({"headless"}) || refuse("srtctl decides which processes are `headless`; remove that key");
}

void lay_out_replicas(Worker& worker, const VllmShape& shape, Ports& ports) {
  const bool per_gpu = shape.layout == DataParallel::per_gpu;
  const int rpc = ports.rpc(worker.slots.front().node);
  const int nixl = ports.nixl(shape.replicas);
  const auto add = [&](Slot slot) {
    Process& process = add_process(worker, std::move(slot), ports);
    process.rpc = rpc;
    process.nixl = nixl;
    process.kv = ports.kv(per_gpu ? 1 : shape.local_replicas);
    if (per_gpu && process.rank > 0) return;
    process.http = ports.http(process.node);
    if (worker.is("prefill")) process.bootstrap = ports.bootstrap(process.node);
  };
  for (const Slot& slot : worker.slots) {
    if (!per_gpu) {
      add(slot);
      continue;
    }
    for (const int gpu : slot.gpus) add({slot.node, {gpu}});
  }
}

}  // namespace

VllmShape vllm_shape(const recipe::Recipe& recipe, const Worker& worker) {
  const recipe::Role& role = *worker.role;
  if (role.arg("data-parallel-size").is_null() || !recipe.uses_gpus() ||
      !is_one_of(recipe.frontend.type, {"dynamo", "vllm-router"}))
    return {};
  VllmShape shape{.replicas = std::clamp(role.integer_arg({"data-parallel-size"}).value_or(1), 1, 65536)};
  for (const ParallelSize& factor :
       given_sizes(role, {{"tensor-parallel-size"}, {"pipeline-parallel-size"}, {"prefill-context-parallel-size"}})) {
    shape.replica_gpus =
        static_cast<int>(std::min<std::int64_t>(std::int64_t{shape.replica_gpus} * factor.size, INT32_MAX));
  }
  const int local = static_cast<int>(worker.slots.front().gpus.size());
  shape.local_replicas = std::max(1, local / shape.replica_gpus);
  const bool per_gpu = recipe.engine_of(role).own<VllmSettings>().dp_launch_mode == "per_gpu";
  shape.layout = per_gpu                       ? DataParallel::per_gpu
                 : shape.replica_gpus <= local ? DataParallel::node_local
                                               : DataParallel::spanning;
  return shape;
}

void lay_out_vllm(Job& job, Worker& worker, Ports& ports) {
  if (job.recipe.uses_sidecar()) require_one_node(job, worker);
  const VllmShape shape = vllm_shape(job.recipe, worker);
  if (shape.layout == DataParallel::none || !check_data_parallel(job, worker, shape) ||
      shape.layout == DataParallel::spanning) {
    return lay_out_by_node(job, worker, ports);
  }
  lay_out_replicas(worker, shape, ports);
}

int vllm_dynamo_instances(const recipe::Recipe& recipe, const Worker& worker) {
  const VllmShape shape = vllm_shape(recipe, worker);
  if (shape.replicas == 1 || shape.layout == DataParallel::spanning) return 1;
  return shape.layout == DataParallel::per_gpu ? shape.replicas : static_cast<int>(worker.processes.size());
}

}  // namespace srtctl::compile
