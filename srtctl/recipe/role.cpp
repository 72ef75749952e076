#include "srtctl/recipe/role.hpp"

namespace srtctl::recipe {

void Engine::fields(yaml::Fields& table) {
  static const std::string types = replace_all(engines_where([](const EngineKind&) { return true; }), ",", "");
  table.add("type", type, "The inference engine.", {.choices = types});
  table.also_known(
      "prefill_environment decode_environment aggregated_environment sglang_config vllm_config trtllm_config "
      "mocker_config kv_events_config mooncake_kv_store");
  for (const EngineKind* candidate : engine_kinds()) {
    if (candidate->fields && table.when(candidate->type == type)) candidate->fields(*this, table);
  }
}

void Engine::add_served_model_name(yaml::Fields& table) {
  table.add("served_model_name", served_model_name,
            "trtllm, tilert, custom: the name that clients ask for. Default: the last part of `model.path`.");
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
  table.add("max_restarts", max_restarts, "The most restarts of one worker.", {.min = 0});
  table.add("backoff_seconds", backoff_seconds, "The first delay; it doubles each time.", {.min = 0});
  table.add("max_backoff_seconds", max_backoff_seconds, "The longest delay.", {.min = 0});
}

void Role::fields(yaml::Fields& table) {
  table.add("nodes", nodes, "Nodes to reserve. Decode may `colocate` on the GPUs that prefill leaves.");
  table.add("workers", workers, "The number of workers.", {.min = 0, .max = kMaxWorkers});
  table.add("gpus", gpus, "GPUs of each worker. Default: an equal share of the role's nodes.",
            {.min = 1, .max = 65536});
  table.add("env", env, "The workers' variables. `{node}` and `{node_id}` are filled in.");
  table.add("args", args, "The engine's flags; for trtllm, its YAML file.");
  table.add("extra_args", extra_args, "trtllm: more arguments for `trtllm-serve`.");
  table.add("kv_events", kv_events, "sglang, vllm: publish KV events; a mapping changes the settings.",
            {.or_boolean = true});
  table.add("engine", engine, "This role's engine, where the roles differ.", {.shorthand = "type"});
  table.add("container", container, "This role's image. Default: `model.container`.");
  table.add("srun_options", srun_options, "Options for srun, which override the recipe's `srun_options`.");
  table.add("sidecar", sidecar, "The same as `dynamo.sidecar`; the roles must agree.");
  table.add("critical", critical, "If false, the job goes on when a worker ends after start-up.");
  table.add("restart", restart, "Whether to start a worker again.", {.shorthand = "policy"});
}

bool same_flag(std::string_view a, std::string_view b) {
  const auto dashed = [](char c) { return c == '_' ? '-' : c; };
  return std::ranges::equal(a, b, {}, dashed, dashed);
}

const yaml::Node* find_flag(const yaml::Node& args, Literals flags) {
  for (const std::string_view flag : flags) {
    // If a flag has two spellings, find the one that the engine uses. Flags are passed in sorted order, and the engine
    // takes the last.
    const yaml::Node* found = nullptr;
    for (const yaml::Node& member : args.children) {
      if (same_flag(member.key, flag) && (!found || found->key < member.key)) found = &member;
    }
    if (found) return found;
  }
  return nullptr;
}

const yaml::Node& flag_in(const yaml::Node& args, Literals flags) {
  const yaml::Node* found = find_flag(args, flags);
  return found ? *found : yaml::kNullNode;
}

yaml::Node speculation_in_text(const yaml::Node& node) {
  if (!node.is_text() || !same_flag(node.key, "speculative-config")) return {};
  return yaml::from_json(parse_json(node.text).value_or(Json()));
}

yaml::Node Role::speculative_config() const {
  const yaml::Node& given = arg("speculative-config");
  return given.is_map() ? given : speculation_in_text(given);
}

std::optional<int> Role::integer_arg(Literals flags) const {
  const yaml::Node& given = flag_in(args, flags);
  const auto value = given.is_text() ? parse_integer(given.text) : given.integer();
  return value && std::in_range<int>(*value) ? std::optional(static_cast<int>(*value)) : std::nullopt;
}

void Roles::fields(yaml::Fields& table) {
  table.add("prefill", prefill, "Workers that read prompts.");
  table.add("decode", decode, "Workers that generate tokens.");
  table.add("agg", agg, "Aggregated workers, which read prompts and generate tokens.");
}

std::vector<const Role*> Roles::active() const {
  return filtered(all(), [](const Role* role) { return role->workers > 0; });
}

}  // namespace srtctl::recipe
