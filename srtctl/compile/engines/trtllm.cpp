#include "srtctl/compile/engines/engine.hpp"
#include "srtctl/compile/versions.hpp"

namespace srtctl::compile {
namespace {

constexpr int kFirstMasterPort = 29500;

/// Written as true, false or `local`. If it is absent, the GPU type decides.
struct NumaMemoryBind {
  bool enabled = false;
  bool local = false;

  bool read(const yaml::Node& node, yaml::Reader& reader) {
    enabled = local = node.text == "local";
    return local || reader.read(node, enabled, {});
  }

  static Json schema() {
    return yaml::any_of({yaml::scalar_schema("boolean"), yaml::scalar_schema("string", {.choices = "local"})});
  }
};

struct TrtllmSettings {
  bool publish_metrics = true;
  std::optional<bool> publish_events_and_metrics;
  std::optional<NumaMemoryBind> numa_memory_bind;
  bool numa_cpu_bind = false;

  bool publishes_events(const recipe::Recipe& recipe) const {
    return publish_events_and_metrics.value_or(recipe.observability.enabled);
  }
};

void add_numa_binding(const Launch& launch) {
  const recipe::Recipe& recipe = launch.job.recipe;
  const auto& own = launch.knobs.own<TrtllmSettings>();
  const auto& asked = own.numa_memory_bind;
  const bool local = asked && asked->local;
  if (own.numa_cpu_bind) launch.add({"bash", launch.job.script("bind-to-gpu-numa.sh"), local ? "cpu+memory" : "cpu"});
  const bool on_grace = has_word(recipe.conventions.grace_gpu_types, recipe.resources.gpu_type);
  const bool disaggregated = !launch.worker.is("agg");
  const bool bound = asked ? asked->enabled && (disaggregated || recipe.conventions.trtllm_binds_agg_memory)
                           : on_grace && disaggregated;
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
  launch.add(launch.mode_flag());
  launch.add({"--extra-engine-args", config, "--request-plane", job.recipe.dynamo.request_plane});
  if (const auto& own = launch.knobs.own<TrtllmSettings>(); own.publishes_events(job.recipe)) {
    launch.add({"--publish-events-and-metrics"});
  } else if (own.publish_metrics) {
    launch.add({"--publish-metrics"});
    warn_if_older(launch.job, dynamo_version(job, launch.role), {{1, 5, 0}, 20260902}, "has no `--publish-metrics`",
                  "set `engine.publish_metrics: false`, or use Dynamo 1.5 or later");
  }
}

void add_trtllm_sidecar(const Launch& launch) {
  Words flags = launch.mode_flag();
  append_flag(flags, "--model-path", launch.job.model.for_workers());
  if (const auto length = launch.job.recipe.dynamo.sidecar_context_length)
    append_flag(flags, "--context-length", *length);
  add_sidecar(launch, flags);
}

/// If a worker has only part of a node, it needs a different GPU mask on that node.
void mask_each_node(const Launch& launch) {
  const auto& [job, worker, process, step, role, knobs] = launch;
  const std::size_t part = worker.slots.back().gpus.size();
  if (part == process.gpus.size()) return;
  if (process.gpus.size() % part != 0 && worker.index == 0) {
    job.error(role.path("gpus"), "workers-do-not-fit", "TRT-LLM cannot run on {} + {} GPUs", process.gpus.size(), part)
        .help("the GPUs on a worker's last node must divide the GPUs of a whole node");
  }
  Words masks;
  for (const Slot& slot : worker.slots) {
    step.node_gpus.push_back(slot.gpus);
    masks.push_back(job.name_of(slot.node) + "=" + join_numbers(slot.gpus));
  }
  launch.add({"bash", launch.job.script("mask-gpus.sh"), job.settings.cluster.visible_devices_env, join(masks, " ")});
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
    if (worker.spans_nodes() && job.recipe.conventions.trtllm_tasks_are_ordered)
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
  const std::string config = job.path("/logs/" + name);
  describe_mpi_step(launch);
  mask_each_node(launch);
  add_numa_binding(launch);
  launch.add({"trtllm-llmapi-launch"});
  if (job.recipe.uses_sidecar()) {
    launch.add({"python3", "-m", "tensorrt_llm.commands.serve"});
    start_trtllm_server(launch, config);
    launch.add({"--grpc", "--grpc-protocol", "openengine"});
    add_trtllm_sidecar(launch);
  } else if (job.recipe.uses_dynamo()) {
    start_trtllm_under_dynamo(launch, config);
  } else {
    launch.add({"trtllm-serve"});
    start_trtllm_server(launch, config);
  }

  if (!job.environment.contains("TRTLLM_EPLB_SHM_NAME")) {
    step.env["TRTLLM_EPLB_SHM_NAME"] = fmt::format("moe_shared_{}_{}_{}", job.plan.job_id, role.name, worker.index);
  }
  if (!job.recipe.conventions.trtllm_gets_master_address) return;
  step.env.set_default("MASTER_ADDR", job.name_of(process.node));
  step.env.set_default("MASTER_PORT", std::to_string(kFirstMasterPort + process.number));
}

std::vector<ParallelSize> trtllm_sizes(const recipe::Role& role) {
  return given_sizes(role, {{"tensor_parallel_size"}, {"pipeline_parallel_size"}, {"context_parallel_size"}});
}

std::optional<std::int64_t> trtllm_batch_limit(const recipe::Role& role) {
  return limit_over_ranks(role, "max_batch_size",
                          role.has_switch("enable_attention_dp") ? role.integer_arg({"tensor_parallel_size"}) : 1);
}

void trtllm_fields(recipe::Engine& knobs, yaml::Fields& table) {
  knobs.add_served_model_name(table);
  auto& own = knobs.own_settings.emplace<TrtllmSettings>();
  table.add("publish_metrics", own.publish_metrics, "trtllm: pass `--publish-metrics` under Dynamo.");
  table.add("publish_events_and_metrics", own.publish_events_and_metrics,
            "trtllm: pass `--publish-events-and-metrics` in place of `--publish-metrics`.");
  table.add("sequential_node_start", knobs.sequential_node_start, "trtllm: start a node's workers this many at a time.",
            {.min = 0});
  table.add("numa_memory_bind", own.numa_memory_bind,
            "trtllm: bind memory. Default: on Grace nodes, if disaggregated.");
  table.add("numa_cpu_bind", own.numa_cpu_bind, "trtllm: bind each rank to the CPUs beside its GPU.");
}

void imply_trtllm_statistics(recipe::Recipe& recipe, recipe::Role& role) {
  const auto imply = [&](std::string_view key, bool value) {
    if (!role.args.find(key)) role.args.set(key, yaml::make_plain(value ? "true" : "false"));
  };
  const bool observed = recipe.observability.enabled;
  const bool always = recipe.conventions.trtllm_always_states_statistics;
  if (!always && (!observed || role.args.is_null())) return;
  if (!always || !is_one_of(role.args["backend"].text, {"tensorrt", "trt"})) {
    imply("enable_iter_perf_stats", observed);
  }
  if (observed || !recipe.uses_dynamo()) imply("return_perf_metrics", true);
}

void check_trtllm(const recipe::Recipe& recipe, const recipe::Role& role, Diagnostics& diagnostics) {
  const auto& own = recipe.engine_of(role).own<TrtllmSettings>();
  if (own.numa_memory_bind && own.numa_memory_bind->local && !own.numa_cpu_bind) {
    diagnostics.error(recipe.at("engine.numa_memory_bind"), "conflicting-keys", "`local` needs `numa_cpu_bind: true`");
  }
  if (recipe.profiling.type == "torch")
    diagnostics.error(recipe.at("profiling.type"), "bad-profiling", "`torch` cannot profile trtllm");
}

bool trtllm_publishes_metrics(const recipe::Recipe& recipe, const recipe::Role& role) {
  if (!recipe.uses_dynamo()) return role.has_switch("return_perf_metrics");
  const auto& own = recipe.engine_of(role).own<TrtllmSettings>();
  return own.publish_metrics || own.publishes_events(recipe);
}

recipe::Draft trtllm_draft(const recipe::Role& role) {
  const yaml::Node config = role.speculative_config();
  return {.method = config["decoding_type"].text,
          .length = parse_integer(config["max_draft_len"].text).value_or(0),
          .model = config["speculative_model"].text,
          .verification = config["use_relaxed_acceptance_for_thinking"].boolean() == true ? "relaxed" : "standard"};
}

constexpr const char* kTrtllmExtraTokens = "TLLM_SPEC_DECODE_FORCE_NUM_ACCEPTED_TOKENS";

recipe::RoleChanges fix_trtllm_length(const recipe::Role& /*role*/, double length) {
  return {.env = {{kTrtllmExtraTokens, fmt::format("{:g}", length - 1)}}};
}

}  // namespace

extern constexpr Engine kTrtllm{
    .kind = {.type = "trtllm",
             .frontends = "dynamo trtllm_serve smg",
             .fields = trtllm_fields,
             .imply = imply_trtllm_statistics,
             .check = check_trtllm,
             .sidecar = recipe::Sidecar::loads_model,
             .reads_extra_args = true,
             .args_are_flags = false,
             .context_args = "max_seq_len max_num_tokens",
             .framework = "trt",
             .speculation = {trtllm_draft, fix_trtllm_length, kTrtllmExtraTokens, 1}},
    .launch = launch_trtllm,
    .one_mpi_step = true,
    .shares_last_node = [](const recipe::Recipe& recipe) { return recipe.conventions.trtllm_workers_share_nodes; },
    .served_name_arg = [](const recipe::Recipe&) { return std::string_view(); },
    .lists_models = false,
    // TensorRT-LLM's /metrics returns its statistics as JSON, and clears them.
    .server_metrics_path = "/prometheus/metrics",
    .publishes_metrics = trtllm_publishes_metrics,
    // TensorRT-LLM updates its gauges only while it has work, so they cannot show that it has drained.
    .waiting_gauges = "trtllm_num_requests_waiting",
    .kv_gauges = "trtllm_kv_cache_utilization",
    .batch_limit = trtllm_batch_limit,
    .profiles_itself = true,
    .parallel_sizes = trtllm_sizes,
    .shared_args = "kv_cache_config.tokens_per_block kv_cache_config.dtype cache_transceiver_config.backend"};

}  // namespace srtctl::compile
