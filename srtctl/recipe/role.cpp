#include "srtctl/recipe/role.hpp"

namespace srtctl::recipe {

void MockerKnobs::fields(yaml::Fields& table) {
  table.add("engine_type", engine_type, "mocker: the engine that it imitates.");
  table.add("speedup_ratio", speedup_ratio, "mocker: how much faster than real time it runs.");
  table.add("decode_speedup_ratio", decode_speedup_ratio, "mocker: a further factor for decoding.");
  table.add("num_gpu_blocks_override", num_gpu_blocks_override, "mocker: blocks in the KV cache.");
  table.add("max_num_seqs", max_num_seqs, "mocker: requests in a batch.");
  table.add("max_num_batched_tokens", max_num_batched_tokens, "mocker: tokens in a batch.");
  table.add("data_parallel_size", data_parallel_size, "mocker: data-parallel ranks.");
  table.add("num_workers", num_workers, "mocker: workers in one process.");
  table.add("enable_prefix_caching", enable_prefix_caching, "mocker: reuse cached prefixes.");
  table.add("enable_chunked_prefill", enable_chunked_prefill, "mocker: split long prompts.");
  table.add("block_size", block_size, "mocker: tokens in a block.");
  table.add("startup_time", startup_time, "mocker: seconds until it is ready.");
  table.add("kv_transfer_bandwidth", kv_transfer_bandwidth, "mocker: GB/s from prefill to decode.");
  table.add("kv_cache_dtype", kv_cache_dtype, "mocker: the cache's data type.");
  table.add("preemption_mode", preemption_mode, "mocker: which request gives way.");
}

bool NumaMemoryBind::read(const yaml::Node& node, yaml::Reader& reader) {
  enabled = local = node.text == "local";
  return local || reader.read(node, enabled, {});
}

Json NumaMemoryBind::schema() {
  return yaml::any_of({yaml::scalar_schema("boolean"), yaml::scalar_schema("string", {.choices = "local"})});
}

void Engine::fields(yaml::Fields& table) {
  table.add("type", type, "The inference engine.", {.choices = "sglang vllm trtllm mocker atom tilert tokenspeed"});
  table.also_known(
      "prefill_environment decode_environment aggregated_environment sglang_config vllm_config trtllm_config "
      "mocker_config kv_events_config mooncake_kv_store");
  if (type == "atom") table.add("connector", connector, "", {.choices = "mooncake"});
  if (table.when(type == "sglang")) table.unused("gpu_type", "sglang: see `resources.gpu_type`.");
  if (table.when(type == "vllm")) {
    table.add("connector", connector,
              "vllm: how KV blocks move: `nixl`, `lmcache`, `lmcache-mp`, `kvbm`, `moriio`, JSON, or null. atom: only "
              "`mooncake`.",
              {.null_is_empty = true});
    table.add("dp_launch_mode", dp_launch_mode, "vllm: a process for each node or each GPU of a data-parallel worker.",
              {.choices = "per_node per_gpu"});
    table.add("set_visible_devices", set_visible_devices, "vllm: mask GPUs by variable, not by `--device-ids`.");
    table.add("vllm_serve_binary", vllm_serve_binary, "vllm: the program that has `serve`.");
    table.add("allow_prefill_decode_colocation", allow_prefill_decode_colocation,
              "vllm: put both roles on one node if they fit.");
    table.add("allow_prefill_decode_colocation_across_nodes", allow_prefill_decode_colocation_across_nodes,
              "vllm: with that, pack them onto as few nodes as will do.");
    table.unused("failover", "vllm: shadow engines.");
  }
  if (table.when(type == "trtllm" || type == "tilert")) {
    table.add("served_model_name", served_model_name, "trtllm, tilert: default: the last part of `model.path`.");
  }
  if (table.when(type == "trtllm")) {
    table.add("publish_metrics", publish_metrics, "trtllm: pass `--publish-metrics` under Dynamo.");
    table.add("publish_events_and_metrics", publish_events_and_metrics, "trtllm: pass that flag instead.");
    table.add("sequential_node_start", sequential_node_start, "trtllm: start a node's workers this many at a time.",
              {.min = 0});
    table.add("numa_memory_bind", numa_memory_bind, "trtllm: bind memory. Default: on Grace nodes, if disaggregated.");
    table.add("numa_cpu_bind", numa_cpu_bind, "trtllm: bind each rank to the CPUs beside its GPU.");
  }
  if (table.when(type == "atom")) {
    table.add("mooncake_protocol", mooncake_protocol, "atom: Mooncake's transport.", {.choices = "rdma tcp"});
  }
  if (table.when(type == "mocker")) mocker.fields(table);
}

bool NodeCount::read(const yaml::Node& node, yaml::Reader& reader) {
  if (node.text == "colocate") return true;
  if (node.is_text() && !parse_number(trim(node.text))) return reader.refuse(node, "a number of nodes or `colocate`");
  if (node.text == "0") {
    reader.error(node.span, "bad-value", "a role cannot have 0 nodes")
        .help("to put decode on prefill's nodes, write `colocate`");
    return false;
  }
  return reader.read(node, count, {.min = 1, .max = kMaxNodes});
}

Json NodeCount::schema() {
  return yaml::any_of({yaml::scalar_schema("integer", {.min = 1, .max = kMaxNodes}),
                       yaml::scalar_schema("string", {.choices = "colocate"})});
}

void Restart::fields(yaml::Fields& table) {
  table.add("policy", policy, "When a worker that ended is started again.", {.choices = "never on-failure always"});
  table.add("max_restarts", max_restarts, "How often.", {.min = 0});
  table.add("backoff_seconds", backoff_seconds, "The first delay; it doubles each time.", {.min = 0});
  table.add("max_backoff_seconds", max_backoff_seconds, "The longest delay.", {.min = 0});
}

void Role::fields(yaml::Fields& table) {
  table.add("nodes", nodes, "Nodes to reserve. Decode may `colocate` on the GPUs that prefill leaves.");
  table.add("workers", workers, "Engines to start.", {.min = 0, .max = kMaxWorkers});
  table.add("gpus", gpus, "GPUs of each worker. Default: an equal share of the role's nodes.",
            {.min = 1, .max = 65536});
  table.add("env", env, "The workers' variables. `{node}` and `{node_id}` are filled in.");
  table.add("args", args, "The engine's flags; for trtllm, its YAML file.");
  table.add("extra_args", extra_args, "trtllm: more words for `trtllm-serve`.");
  table.add("kv_events", kv_events, "sglang, vllm: publish KV events; a mapping changes the settings.",
            {.or_boolean = true});
  table.add("engine", engine, "This role's engine, where the roles differ.", {.shorthand = "type"});
  table.add("container", container, "This role's image. Default: `model.container`.");
  table.add("srun_options", srun_options, "Laid over the recipe's.");
  table.add("sidecar", sidecar, "The same as `dynamo.sidecar`; the roles must agree.");
  table.add("critical", critical, "False: a worker that ends after start-up does not end the job.");
  table.add("restart", restart, "Whether to start a worker again.", {.shorthand = "policy"});
}

bool same_flag(std::string_view a, std::string_view b) {
  const auto dashed = [](char c) { return c == '_' ? '-' : c; };
  return std::ranges::equal(a, b, {}, dashed, dashed);
}

const yaml::Node* Role::find_arg(std::initializer_list<std::string_view> flags) const {
  for (const std::string_view flag : flags) {
    // Flags are passed in sorted order, and of two spellings the engine takes the last.
    const yaml::Node* found = nullptr;
    for (const yaml::Node& member : args.children) {
      if (same_flag(member.key, flag) && (!found || found->key < member.key)) found = &member;
    }
    if (found) return found;
  }
  return nullptr;
}

const yaml::Node& Role::arg(std::string_view flag) const {
  const yaml::Node* found = find_arg({flag});
  return found ? *found : args[flag];
}

std::optional<int> Role::integer_arg(std::initializer_list<std::string_view> flags) const {
  const yaml::Node* found = find_arg(flags);
  const auto value = !found ? std::nullopt : found->is_text() ? parse_integer(found->text) : found->integer();
  return value && std::in_range<int>(*value) ? std::optional(static_cast<int>(*value)) : std::nullopt;
}

void Roles::fields(yaml::Fields& table) {
  table.add("prefill", prefill, "Workers that read prompts.");
  table.add("decode", decode, "Workers that generate.");
  table.add("agg", agg, "Workers that do both.");
}

std::vector<const Role*> Roles::active() const {
  std::vector<const Role*> found;
  for (const Role* role : all()) {
    if (role->workers > 0) found.push_back(role);
  }
  return found;
}

}  // namespace srtctl::recipe
