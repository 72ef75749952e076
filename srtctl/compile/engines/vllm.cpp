#include "srtctl/compile/engines/vllm_layout.hpp"
#include "srtctl/compile/versions.hpp"
#include "srtctl/recipe/defaults.hpp"

namespace srtctl::compile {
namespace {

using ManagedFlags = std::vector<std::string_view>;

Json::Object moriio_config(const Launch& launch) {
  // Each rank adds its own number to these two ports.
  const int first = launch.process.gpus.front();
  const int handshake = launch.step.ports["moriio-handshake"] = 26000 + first;
  const int notify = launch.step.ports["moriio-notify"] = 27000 + first;
  return {{"kv_connector", "MoRIIOConnector"},
          {"kv_role", launch.worker.is("prefill") ? "kv_producer" : "kv_consumer"},
          {"kv_connector_extra_config", Json::Object{{"proxy_ip", launch.job.address_of(launch.job.layout.head)},
                                                     {"proxy_ping_port", std::to_string(kMoriioDiscoveryPort)},
                                                     {"http_port", std::to_string(launch.worker.leader().http)},
                                                     {"handshake_port", std::to_string(handshake)},
                                                     {"notify_port", std::to_string(notify)}}}};
}

void flag_connector(const Launch& launch) {
  const std::string connector = connector_of(launch.job.recipe, launch.role);
  if (connector.empty()) return;
  Json::Object config{{"kv_connector", "NixlConnector"}, {"kv_role", "kv_both"}};
  if (connector == "lmcache") {
    config["kv_connector"] = "LMCacheConnectorV1";
  } else if (connector == "lmcache-mp") {
    config["kv_connector"] = "LMCacheMPConnector";
    config["kv_connector_extra_config"] =
        Json::Object{{"lmcache.mp.host", "tcp://localhost"}, {"lmcache.mp.port", kLmcachePort}};
  } else if (connector == "kvbm") {
    config.update(
        {{"kv_connector", "DynamoConnector"}, {"kv_connector_module_path", "kvbm.vllm_integration.connector"}});
  } else if (connector == "moriio") {
    config = moriio_config(launch);
  } else if (connector != "nixl") {
    if (!parse_json(connector) && launch.is_first_of_role()) {
      const yaml::Node& own = launch.role.args["connector"];
      launch.job.diagnostics
          .error(own.is_null() ? launch.job.recipe.at("engine.connector") : own.place(), "bad-value",
                 "the connector `{}` is neither a known name nor JSON", connector)
          .help("choose from nixl, lmcache, lmcache-mp, kvbm, moriio and null");
    }
    return launch.flag("--kv-transfer-config", connector);
  }
  launch.flag("--kv-transfer-config", dump_json(config));
}

void flag_nodes(const Launch& launch) {
  if (!launch.worker.spans_nodes()) return;
  launch.flag("--master-addr", launch.leader_address());
  launch.flag("--nnodes", static_cast<int>(launch.worker.slots.size()));
  launch.flag("--node-rank", launch.process.rank);
  if (!launch.is_leader()) launch.add({"--headless"});
}

void flag_data_parallel(const Launch& launch, const VllmShape& shape, ManagedFlags& managed) {
  int rpc = launch.process.rpc;
  if (shape.layout == DataParallel::per_gpu) {
    launch.flag("--data-parallel-rank", launch.process.rank);
  } else if (shape.layout == DataParallel::node_local) {
    launch.flag("--data-parallel-size-local", shape.local_replicas);
    launch.flag("--data-parallel-start-rank", launch.process.rank * shape.local_replicas);
    launch.add({"--data-parallel-hybrid-lb"});
  } else {
    flag_nodes(launch);
    rpc = launch.role.integer_arg({"data-parallel-rpc-port"}).value_or(kFirstRpcPort);
  }
  launch.flag("--data-parallel-address", launch.leader_address());
  launch.flag("--data-parallel-rpc-port", rpc);
  if (launch.is_leader()) launch.step.ports["rpc"] = rpc;
  managed.emplace_back("data-parallel-rpc-port");
  if (shape.layout == DataParallel::per_gpu) return;
  managed.insert(managed.end(), {"data-parallel-size-local", "data-parallel-start-rank", "data-parallel-hybrid-lb"});
}

void flag_profiler(const Launch& launch) {
  const recipe::Profiling& profiling = launch.job.recipe.profiling;
  const auto& phase = profiling.phase(launch.role.name);
  if (profiling.type == "torch" && !mentions_flag(launch.role.args, "profiler-config")) {
    launch.flag("--profiler-config",
                dump_json(Json::Object{{"profiler", "torch"},
                                       {"torch_profiler_dir", launch.job.path("/logs/profiles/" + launch.role.name)}}));
  }
  if (profiling.type != "nsys" || !phase || !phase->start_step || !phase->stop_step) return;
  launch.flag("--profiler-config",
              dump_json(Json::Object{{"profiler", "cuda"},
                                     {"delay_iterations", *phase->start_step},
                                     {"max_iterations", std::max(*phase->stop_step - *phase->start_step, 0)}}));
}

void start_under_dynamo(const Launch& launch, const VllmShape& shape, ManagedFlags& managed) {
  const Job& job = launch.job;
  launch.add({"python3", "-m", "dynamo.vllm", "--model", job.model.for_workers(), "--served-model-name",
              job.served_model, "--request-plane", job.recipe.dynamo.request_plane});
  launch.add(launch.mode_flag());
  flag_connector(launch);
  launch.flag_kv_events({{"enable_kv_cache_events", true}});
  if (shape.layout == DataParallel::none) return flag_nodes(launch);
  flag_data_parallel(launch, shape, managed);
}

void start_own_server(const Launch& launch, const VllmShape& shape, ManagedFlags& managed) {
  const auto& [job, worker, process, step, role, knobs] = launch;
  const bool sidecar = job.recipe.uses_sidecar();
  launch.add({sidecar ? "vllm-rs" : knobs.own<VllmSettings>().vllm_serve_binary, "serve", job.model.for_workers()});
  managed.insert(managed.end(), {"host", "port", "headless", "master-addr", "nnodes", "node-rank"});
  if (process.http != 0) {
    launch.add({"--host", "0.0.0.0", "--port", std::to_string(process.http)});
  } else {
    managed.emplace_back("api-server-count");
  }
  if (sidecar) launch.flag("--grpc-port", sidecar_port(launch));
  if (worker.spans_nodes() && shape.layout == DataParallel::node_local) {
    flag_data_parallel(launch, shape, managed);
  } else {
    flag_nodes(launch);
  }
  if (!mentions_flag(role.args, "served-model-name")) launch.flag("--served-model-name", job.served_model);
  if (!job.recipe.conventions.vllm_server_gets_kv_flags) return;
  const bool wants_connector = !worker.is("agg") || !role.args["connector"].is_null();
  if (wants_connector && role.arg("kv-transfer-config").is_null()) flag_connector(launch);
  launch.flag_kv_events({{"enable_kv_cache_events", true}});
}

void set_vllm_variables(const Launch& launch) {
  const auto& [job, worker, process, step, role, knobs] = launch;
  step.env.update({{"DYN_VLLM_KV_EVENT_PORT", std::to_string(process.kv)},
                   {"VLLM_NIXL_SIDE_CHANNEL_PORT", std::to_string(process.nixl)},
                   {"VLLM_NIXL_SIDE_CHANNEL_HOST", job.address_of(process.node)},
                   {"VLLM_PORT", std::to_string(20000 + 50 * process.number)}});
  if (!worker.is("agg") && launch.is_leader()) step.ports["nixl"] = process.nixl;
  if (!worker.spans_nodes()) return;
  // Unset the port, because ranks on different nodes would all use it for their rendezvous.
  step.env.erase("VLLM_PORT");
  step.env_unset.emplace_back("VLLM_PORT");
}

void lint_vllm_versions(const Launch& launch) {
  const auto& [job, worker, process, step, role, knobs] = launch;
  auto vllm = image_version(job, role, "vLLM", {"vllm-openai", "vllm-openai-rocm", "vllm"});
  if (!vllm) vllm = stated_version(job, "vLLM", "vllm");
  if (has(step.argv, "--device-ids")) {
    constexpr std::string_view kProblem = "has no `--device-ids`, by which srtctl gives each worker its GPUs";
    constexpr std::string_view kRemedy = "set `engine.set_visible_devices: true`, or use vLLM 0.24 or later";
    warn_if_older(job, vllm, {{0, 24, 0}}, kProblem, kRemedy);
    // Dynamo's images are numbered by Dynamo's release. Those before 1.3 hold a vLLM before 0.24.
    if (!vllm)
      warn_if_older(job, image_version(job, role, "the vLLM in Dynamo's image", {"vllm-runtime"}), {{1, 3, 0}},
                    kProblem, kRemedy);
  }
  if (has(step.argv, "--nnodes")) {
    warn_if_older(job, vllm, {{0, 11, 1}}, "has no `--nnodes`, which a worker on several nodes needs",
                  "use vLLM 0.11.1 or later, or keep each worker on one node");
  }
  if (job.recipe.uses_dynamo() && !worker.is("agg")) {
    warn_if_older(job, dynamo_version(job, role), {{1, 0, 0}, 20260223}, "has no `--disaggregation-mode` for vLLM",
                  fmt::format("use Dynamo 1.0 or later; `{}` chooses the one that is installed",
                              job.recipe.conventions.dynamo_source_key));
  }
}

void launch_vllm(const Launch& launch) {
  const recipe::Recipe& recipe = launch.job.recipe;
  const VllmShape shape = vllm_shape(recipe, launch.worker);
  ManagedFlags managed{"connector"};
  if (recipe.uses_dynamo() && !recipe.uses_sidecar()) {
    start_under_dynamo(launch, shape, managed);
  } else {
    start_own_server(launch, shape, managed);
  }
  if (recipe.uses_gpus() && !launch.knobs.own<VllmSettings>().set_visible_devices)
    launch.flag("--device-ids", join_numbers(launch.process.gpus));
  flag_profiler(launch);
  launch.add_args(managed);
  set_vllm_variables(launch);
  if (launch.is_first_of_role()) lint_vllm_versions(launch);
  if (recipe.uses_sidecar()) add_sidecar(launch, launch.mode_flag());
}

std::vector<ParallelSize> vllm_sizes(const recipe::Role& role) {
  return given_sizes(role, {{"tensor-parallel-size"},
                            {"pipeline-parallel-size"},
                            {"data-parallel-size"},
                            {"prefill-context-parallel-size"}});
}

void vllm_fields(recipe::Engine& knobs, yaml::Fields& table) {
  table.add("connector", knobs.connector,
            "vllm: how KV blocks move: `nixl`, `lmcache`, `lmcache-mp`, `kvbm`, `moriio`, JSON, or null. atom: only "
            "`mooncake`.",
            {.null_is_empty = true});
  auto& own = knobs.own_settings.emplace<VllmSettings>();
  table.add("dp_launch_mode", own.dp_launch_mode,
            "vllm: a process for each node or each GPU of a data-parallel worker.", {.choices = "per_node per_gpu"});
  table.add("set_visible_devices", own.set_visible_devices, "vllm: mask GPUs by variable, not by `--device-ids`.");
  table.add("vllm_serve_binary", own.vllm_serve_binary, "vllm: the program that is run with the subcommand `serve`.");
  table.add("allow_prefill_decode_colocation", knobs.allow_prefill_decode_colocation,
            "vllm: put both roles on one node if they fit.");
  table.add("allow_prefill_decode_colocation_across_nodes", knobs.allow_prefill_decode_colocation_across_nodes,
            "vllm: with `allow_prefill_decode_colocation`, pack both roles onto as few nodes as possible.");
  table.unused("failover", "vllm: shadow engines.");
}

void imply_vllm_services(recipe::Recipe& recipe, recipe::Role& role) {
  if (connector_of(recipe, role) == "lmcache-mp") imply_service(recipe, "lmcache-server");
}

void check_vllm(const recipe::Recipe& recipe, const recipe::Role& role, Diagnostics& diagnostics) {
  if (recipe.uses_sidecar() && recipe.engine_of(role).own<VllmSettings>().dp_launch_mode != "per_node")
    diagnostics.error(recipe.at("dynamo.sidecar"), "conflicting-keys", "a sidecar needs `dp_launch_mode: per_node`");
  if (recipe.profiling.type != "nsys") return;
  for (const yaml::Node& arg : role.args.children) {
    if (!replace_all(arg.key, "_", "-").starts_with("profiler-config")) continue;
    diagnostics.error(arg.place(), "bad-profiling", "`nsys` sets `profiler-config` itself");
  }
}

recipe::Draft vllm_draft(const recipe::Role& role) {
  const yaml::Node config = role.speculative_config();
  const std::string& rejection = config["rejection_sample_method"].text;
  // Without `method`, vLLM drafts with the model that is named.
  return {.method = config["method"].is_null() && config.is_map() ? "draft_model" : config["method"].text,
          .length = parse_integer(config["num_speculative_tokens"].text).value_or(0),
          .model = config["model"].text,
          .sampler = config["draft_sample_method"].text,
          .verification = rejection.empty() ? "standard" : replace_all(rejection, "synthetic", "block"),
          .kv_cache_dtype = config["kv_cache_dtype"].text,
          .is_adaptive = config["enable_adaptive_verification"].boolean() == true};
}

constexpr const char* kVllmLength = "synthetic_acceptance_length";

recipe::RoleChanges fix_vllm_length(const recipe::Role& role, double length) {
  yaml::Node config = role.speculative_config();
  config.set("rejection_sample_method", yaml::make_text("synthetic"));
  config.set(kVllmLength, yaml::from_json(length));
  if (const yaml::Node& given = role.arg("speculative-config"); !given.is_map())
    config = yaml::make_text(dump_json(to_json(config), {.compact = true}), given.span);
  return {.args = {{"speculative-config", config}}};
}

}  // namespace

extern constexpr Engine kVllm{
    .kind = {.type = "vllm",
             .frontends = "dynamo direct vllm vllm-router tilert-router smg llm-d",
             .fields = vllm_fields,
             .imply = imply_vllm_services,
             .check = check_vllm,
             .sidecar = recipe::Sidecar::plain,
             .runs_without_gpus = true,
             .reads_connector = true,
             .reads_kv_events = true,
             .transfer_arg = "kv-transfer-config",
             .context_args = "max-model-len",
             .speculation = {vllm_draft, fix_vllm_length, kVllmLength, 0, "synthetic_acceptance_"}},
    .lay_out = lay_out_vllm,
    .launch = launch_vllm,
    .chooses_gpus_by_flag = [](const recipe::Engine& knobs) { return !knobs.own<VllmSettings>().set_visible_devices; },
    .dynamo_instances = vllm_dynamo_instances,
    .reads_mooncake_store_file = true,
    .request_gauges = "vllm:num_requests_running vllm:num_requests_waiting",
    .waiting_gauges = "vllm:num_requests_waiting",
    .kv_gauges = "vllm:kv_cache_usage_perc vllm:gpu_cache_usage_perc",
    .batch_limit =
        [](const recipe::Role& role) {
          return limit_over_ranks(role, "max-num-seqs", role.integer_arg({"data-parallel-size"}));
        },
    .uses_own_gsm8k = true,
    .parallel_sizes = vllm_sizes,
    .shared_args = "block-size kv-cache-dtype"};

}  // namespace srtctl::compile
