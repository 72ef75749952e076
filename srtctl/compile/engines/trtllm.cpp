#include "srtctl/compile/engines/engine.hpp"

namespace srtctl::compile {
namespace {

constexpr int kFirstMasterPort = 29500;

void add_numa_binding(const Launch& launch) {
  const recipe::Recipe& recipe = launch.job.recipe;
  const auto& asked = launch.knobs.numa_memory_bind;
  const bool local = asked && asked->local;
  if (launch.knobs.numa_cpu_bind)
    launch.add({"bash", runtime_file("bind-to-gpu-numa.sh"), local ? "cpu+memory" : "cpu"});
  const std::string& gpu = recipe.resources.gpu_type;
  const bool on_grace = gpu == "gb200" || gpu == "gb300" || (gpu == "vrnvl72" && recipe.schema == 2);
  const bool disaggregated = !launch.worker.is("agg");
  const bool bound = asked ? asked->enabled && (disaggregated || recipe.schema == 2) : on_grace && disaggregated;
  if (bound && !local) launch.add({"numactl", "-m", "0,1"});
}

void start_trtllm_server(const Launch& launch, const std::string& config) {
  launch.add({launch.job.model.for_workers(), "--host", "0.0.0.0"});
  launch.flag("--port", launch.job.recipe.uses_sidecar() ? sidecar_port(launch) : launch.process.http);
  for (const std::string key : {"tensor_parallel_size", "moe_expert_parallel_size", "pipeline_parallel_size"}) {
    if (const yaml::Node& size = launch.role.args[key]; !size.is_null()) launch.flag("--" + key, word_of(size));
  }
  launch.flag("--config", config);
  if (!launch.knobs.served_model_name.empty()) launch.flag("--served_model_name", launch.knobs.served_model_name);
  launch.add(launch.role.extra_args);
}

void start_trtllm_under_dynamo(const Launch& launch, const std::string& config) {
  const Job& job = launch.job;
  launch.add({"python3", "-m", "dynamo.trtllm", "--model-path", job.model.for_workers(), "--served-model-name",
              job.served_model});
  launch.flag_mode();
  launch.add({"--extra-engine-args", config, "--request-plane", job.recipe.dynamo.request_plane});
  if (launch.knobs.publish_events_and_metrics == true) {
    launch.add({"--publish-events-and-metrics"});
  } else if (launch.knobs.publish_metrics) {
    launch.add({"--publish-metrics"});
  }
}

/// A worker that has only a part of some node needs another GPU mask there.
void mask_each_node(const Launch& launch) {
  const auto& [job, worker, process, step, role, knobs] = launch;
  const std::size_t part = worker.slots.back().gpus.size();
  if (part == process.gpus.size()) return;
  if (process.gpus.size() % part != 0 && worker.index == 0) {
    job.diagnostics
        .error(job.recipe.at(role.path("gpus")), "workers-do-not-fit", "TRT-LLM cannot run on {} + {} GPUs",
               process.gpus.size(), part)
        .help("the GPUs on a worker's last node must divide those of a whole one");
  }
  Words masks;
  for (const Slot& slot : worker.slots) {
    step.node_gpus.push_back(slot.gpus);
    masks.push_back(job.name_of(slot.node) + "=" + join_numbers(slot.gpus));
  }
  launch.add({"bash", runtime_file("mask-gpus.sh"), job.settings.cluster.visible_devices_env, join(masks, " ")});
}

void describe_mpi_step(const Launch& launch) {
  const auto& [job, worker, process, step, role, knobs] = launch;
  step.mpi = "pmix";
  step.ntasks = worker.gpu_count();
  step.srun_options.set_default("oversubscribe", "");
  step.srun_options.set_default("cpu-bind", "verbose,none");
  for (const Slot& slot : worker.slots) {
    if (slot.node != process.node) step.nodes.push_back(job.name_of(slot.node));
    // Slurm would otherwise number the tasks in its own order of the nodes.
    if (worker.spans_nodes() && job.recipe.schema == 2)
      step.task_nodes.insert(step.task_nodes.end(), slot.gpus.size(), job.name_of(slot.node));
  }
  if (job.recipe.health_check->fatal_log_markers) {
    append(step.fatal_patterns, {R"(Rank\d+ Task exit code: -?[1-9])", "Failed to initialize executor"});
  }
}

void launch_trtllm(const Launch& launch) {
  const auto& [job, worker, process, step, role, knobs] = launch;
  const std::string name = fmt::format("trtllm_config_{}.yaml", role.name);
  if (worker.index == 0) job.add_file(name, role.args.is_map() ? role.args : yaml::make_map());
  describe_mpi_step(launch);
  mask_each_node(launch);
  add_numa_binding(launch);
  launch.add({"trtllm-llmapi-launch"});
  if (job.recipe.uses_sidecar()) {
    launch.add({"python3", "-m", "tensorrt_llm.commands.serve"});
    start_trtllm_server(launch, "/logs/" + name);
    launch.add({"--grpc", "--grpc-protocol", "openengine"});
    add_sidecar(launch, sidecar_port(launch));
  } else if (job.recipe.uses_dynamo()) {
    start_trtllm_under_dynamo(launch, "/logs/" + name);
  } else {
    launch.add({"trtllm-serve"});
    start_trtllm_server(launch, "/logs/" + name);
  }

  if (!job.environment.contains("TRTLLM_EPLB_SHM_NAME")) {
    step.env["TRTLLM_EPLB_SHM_NAME"] = fmt::format("moe_shared_{}_{}_{}", job.plan.job_id, role.name, worker.index);
  }
  if (job.recipe.schema == 1) return;
  step.env.set_default("MASTER_ADDR", job.name_of(process.node));
  step.env.set_default("MASTER_PORT", std::to_string(kFirstMasterPort + process.number));
}

std::vector<ParallelSize> trtllm_sizes(const recipe::Role& role) {
  return given_sizes(role, {{"tensor_parallel_size"}, {"pipeline_parallel_size"}, {"context_parallel_size"}});
}

}  // namespace

constexpr Engine kTrtllm{
    .type = "trtllm",
    .launch = launch_trtllm,
    .one_mpi_step = true,
    .parallel_sizes = trtllm_sizes,
    .context_length_arg = "max_seq_len",
    .shared_args = "kv_cache_config.tokens_per_block kv_cache_config.dtype cache_transceiver_config.backend"};

}  // namespace srtctl::compile
