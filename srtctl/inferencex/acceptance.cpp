#include "srtctl/inferencex/acceptance.hpp"

#include "srtctl/base/text.hpp"

namespace srtctl::inferencex {
namespace {

constexpr std::string_view kTrtllmExtraTokens = "TLLM_SPEC_DECODE_FORCE_NUM_ACCEPTED_TOKENS";

/// vLLM's `speculative-config` is usually a text that holds JSON. Parses such a text, and returns a null for any other
/// value.
yaml::Node speculation_in_text(const yaml::Node& node) {
  if (!node.is_text() || !recipe::same_flag(node.key, "speculative-config")) return {};
  return yaml::from_json(parse_json(node.text).value_or(Json()));
}

yaml::Node speculation_of(const recipe::Role& role) {
  const yaml::Node& given = role.arg("speculative-config");
  return given.is_map() ? given : speculation_in_text(given);
}

bool is_synthetic_method(const yaml::Node& node) {
  return node.key == "rejection_sample_method" && node.text == "synthetic";
}

/// Returns the acceptance length that a variable or an argument states, if it states one.
std::optional<double> length_in(std::string_view name, std::string_view value) {
  const bool states_length = is_one_of(name, {"SGLANG_SIMULATE_ACC_LEN", "TILERT_SIMULATE_ACC_LEN"}) ||
                             recipe::same_flag(name, "spec-decode-acceptance-length") ||
                             recipe::same_flag(name, "synthetic-acceptance-length");
  if (!states_length && name != kTrtllmExtraTokens) return std::nullopt;
  const auto number = parse_number(value);
  if (!(number > 0)) return std::nullopt;
  return states_length ? *number : *number + 1;
}

bool forces_acceptance(const yaml::Node& node) { return is_synthetic_method(node) || length_in(node.key, node.text); }

bool text_forces_acceptance(const yaml::Node& node) {
  return std::ranges::any_of(speculation_in_text(node).children, forces_acceptance);
}

std::string section_of(const std::string& role) { return role == "agg" ? "aggregated" : role; }

yaml::Node& variables_in(yaml::Node& tree, const std::string& role) {
  if (tree["backend"].is_map() && !tree["roles"][role].find("env"))
    return tree.find("backend")->ensure_map(section_of(role) + "_environment");
  return tree.ensure_map("roles").ensure_map(role).ensure_map("env");
}

std::int64_t count_in(const yaml::Node& node) { return parse_integer(node.text).value_or(0); }

Draft vllm_draft(const recipe::Role& role) {
  const yaml::Node config = speculation_of(role);
  const std::string& rejection = config["rejection_sample_method"].text;
  // Without `method`, vLLM drafts with the model that is named.
  return {.method = config["method"].is_null() && config.is_map() ? "draft_model" : config["method"].text,
          .length = count_in(config["num_speculative_tokens"]),
          .model = config["model"].text,
          .sampler = config["draft_sample_method"].text,
          .verification = rejection.empty() ? "standard" : replace_all(rejection, "synthetic", "block"),
          .kv_cache_dtype = config["kv_cache_dtype"].text,
          .is_adaptive = config["enable_adaptive_verification"].boolean() == true};
}

Draft sglang_draft(const recipe::Role& role) {
  const yaml::Node* algorithm = role.find_arg({"speculative-algorithm", "speculative-algo"});
  const std::string method = algorithm ? to_lower(algorithm->text) : "";
  return {.method = method,
          .length = method == "dspark"   ? count_in(role.arg("speculative-dspark-block-size"))
                    : method == "dflash" ? count_in(role.arg("speculative-num-draft-tokens")) - 1
                                         : count_in(role.arg("speculative-num-steps")),
          .model = role.arg("speculative-draft-model-path").text,
          .verification = role.has_switch("speculative-use-block-verification") ? "block" : "standard"};
}

Draft trtllm_draft(const recipe::Role& role) {
  const yaml::Node config = speculation_of(role);
  return {.method = config["decoding_type"].text,
          .length = count_in(config["max_draft_len"]),
          .model = config["speculative_model"].text,
          .verification = config["use_relaxed_acceptance_for_thinking"].boolean() == true ? "relaxed" : "standard"};
}

Draft atom_draft(const recipe::Role& role) {
  const std::string method = to_lower(role.arg("method").text);
  return {.method = method,
          .length = count_in(role.arg("num-speculative-tokens")),
          .model = role.arg("draft-model").text,
          .sampler = method == "dspark" ? "probabilistic" : ""};
}

Draft tilert_draft(const recipe::Role& role) {
  return {.method = role.has_switch("with-mtp") ? "mtp" : "", .length = count_in(role.arg("num-mtp"))};
}

void fix_in_speculation(yaml::Node& arguments, const recipe::Role& role, double length) {
  yaml::Node config = speculation_of(role);
  config.set("rejection_sample_method", yaml::make_text("synthetic"));
  config.set("synthetic_acceptance_length", yaml::from_json(length));
  const yaml::Node& given = role.arg("speculative-config");
  set_argument(arguments, "speculative-config",
               given.is_map() ? config : yaml::make_text(dump_json(to_json(config), {.compact = true}), given.span));
}

}  // namespace

const yaml::Node* find_forced_acceptance(const yaml::Node& tree) {
  if (forces_acceptance(tree) || text_forces_acceptance(tree)) return &tree;
  for (const yaml::Node& child : tree.children) {
    if (const yaml::Node* found = find_forced_acceptance(child)) return found;
  }
  return nullptr;
}

std::optional<double> fixed_acceptance_length(const recipe::Recipe& recipe) {
  const recipe::Role& role = generating_role(recipe);
  if (const yaml::Node config = speculation_of(role); is_synthetic_method(config["rejection_sample_method"]))
    return parse_number(config["synthetic_acceptance_length"].text);
  for (const yaml::Node& argument : role.args.children) {
    if (const auto length = length_in(argument.key, argument.text)) return length;
  }
  TextMap variables = role.env;
  variables.update(recipe.environment);
  for (const auto& [name, value] : variables) {
    if (const auto length = length_in(name, value)) return length;
  }
  return std::nullopt;
}

void drop_forced_acceptance(yaml::Node& tree, std::string_view verification) {
  if (text_forces_acceptance(tree)) {
    yaml::Node speculation = speculation_in_text(tree);
    drop_forced_acceptance(speculation, verification);
    tree.text = dump_json(yaml::to_json(speculation), {.compact = true});
  }
  for (yaml::Node& child : tree.children) {
    if (is_synthetic_method(child) && !verification.empty()) child.text = verification;
  }
  std::erase_if(tree.children, [](const yaml::Node& child) {
    return forces_acceptance(child) || child.key.starts_with("synthetic_acceptance_") ||
           child.key.starts_with("SGLANG_SIMULATE_ACC_") || child.key.starts_with("TILERT_SIMULATE_ACC_");
  });
  for (yaml::Node& child : tree.children) drop_forced_acceptance(child, verification);
}

std::optional<Draft> draft_of(const recipe::Recipe& recipe, const recipe::Role& role) {
  const std::string& engine = recipe.engine_of(role).type;
  Draft draft = engine == "vllm"     ? vllm_draft(role)
                : engine == "trtllm" ? trtllm_draft(role)
                : engine == "atom"   ? atom_draft(role)
                : engine == "tilert" ? tilert_draft(role)
                                     : sglang_draft(role);
  draft.method = to_lower(draft.method);
  return draft.method.empty() ? std::nullopt : std::optional(draft);
}

const recipe::Role& generating_role(const recipe::Recipe& recipe) {
  return recipe.roles.decode.workers > 0 ? recipe.roles.decode : recipe.roles.agg;
}

bool fix_acceptance(yaml::Node& tree, const recipe::Recipe& recipe, const recipe::Role& role, double length) {
  const std::string& engine = recipe.engine_of(role).type;
  const std::string written = fmt::format("{:g}", length);
  const auto set_variables = [&](const TextMap& variables) {
    for (const auto& [name, value] : variables) variables_in(tree, role.name).set(name, yaml::make_text(value));
  };
  if (engine == "vllm") {
    fix_in_speculation(arguments_in(tree, engine, role.name), role, length);
  } else if (engine == "sglang") {
    set_variables({{"SGLANG_SIMULATE_ACC_LEN", written},
                   {"SGLANG_SIMULATE_ACC_METHOD", "match-expected"},
                   {"SGLANG_SIMULATE_ACC_TOKEN_MODE", "real-draft-token"}});
  } else if (engine == "trtllm") {
    set_variables({{std::string(kTrtllmExtraTokens), fmt::format("{:g}", length - 1)}});
  } else if (engine == "atom") {
    set_argument(arguments_in(tree, engine, role.name), "spec-decode-acceptance-length", yaml::make_plain(written));
  } else if (engine == "tilert" && role.name != "prefill") {
    set_variables({{"TILERT_SIMULATE_ACC_LEN", written}, {"TILERT_SIMULATE_ACC_METHOD", "match-expected"}});
  } else if (engine == "tokenspeed") {
    set_argument(arguments_in(tree, engine, role.name), "synthetic-acceptance-length", yaml::make_plain(written));
    set_argument(arguments_in(tree, engine, role.name), "sampling-backend", yaml::make_text("greedy"));
    // The greedy sampler refuses to start with this switch.
    unset_argument(arguments_in(tree, engine, role.name), "enable-speculative-sampling");
  } else {
    return false;
  }
  return true;
}

yaml::Node& arguments_in(yaml::Node& tree, std::string_view engine, const std::string& role) {
  if (tree["backend"].is_map() && !tree["roles"][role].find("args"))
    return tree.find("backend")->ensure_map(fmt::format("{}_config", engine)).ensure_map(section_of(role));
  return tree.ensure_map("roles").ensure_map(role).ensure_map("args");
}

void set_argument(yaml::Node& arguments, std::string_view flag, yaml::Node value) {
  const auto present = std::ranges::find_if(
      arguments.children, [&](const yaml::Node& argument) { return recipe::same_flag(argument.key, flag); });
  arguments.set(present == arguments.children.end() ? std::string(flag) : present->key, std::move(value));
}

void unset_argument(yaml::Node& arguments, std::string_view flag) {
  std::erase_if(arguments.children, [&](const yaml::Node& argument) { return recipe::same_flag(argument.key, flag); });
}

}  // namespace srtctl::inferencex
