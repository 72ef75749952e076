#include "srtctl/inferencex/acceptance.hpp"

#include "srtctl/base/text.hpp"

namespace srtctl::inferencex {
namespace {

using recipe::speculation_in_text;

bool is_synthetic_method(const yaml::Node& node) {
  return node.key == "rejection_sample_method" && node.text == "synthetic";
}

/// Returns the acceptance length that a variable or an argument states, if it states one.
std::optional<double> length_in(std::string_view name, std::string_view value) {
  for (const recipe::EngineKind* kind : recipe::engine_kinds()) {
    if (name.empty() || !recipe::same_flag(name, kind->speculation.length_setting)) continue;
    if (const auto number = parse_number(value); number > 0) return *number + kind->speculation.uncounted_tokens;
  }
  return std::nullopt;
}

bool goes_with_a_length(const yaml::Node& node) {
  return std::ranges::any_of(recipe::engine_kinds(), [&](const recipe::EngineKind* kind) {
    return !kind->speculation.related_prefix.empty() && node.key.starts_with(kind->speculation.related_prefix);
  });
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
  if (const yaml::Node config = role.speculative_config(); is_synthetic_method(config["rejection_sample_method"]))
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
  std::erase_if(tree.children,
                [](const yaml::Node& child) { return forces_acceptance(child) || goes_with_a_length(child); });
  for (yaml::Node& child : tree.children) drop_forced_acceptance(child, verification);
}

std::optional<recipe::Draft> draft_of(const recipe::Recipe& recipe, const recipe::Role& role) {
  const auto read = recipe.engine_of(role).kind().speculation.draft;
  recipe::Draft draft = read ? read(role) : recipe::Draft{};
  draft.method = to_lower(draft.method);
  return draft.method.empty() ? std::nullopt : std::optional(draft);
}

const recipe::Role& generating_role(const recipe::Recipe& recipe) {
  return recipe.roles.decode.workers > 0 ? recipe.roles.decode : recipe.roles.agg;
}

bool fix_acceptance(yaml::Node& tree, const recipe::Recipe& recipe, const recipe::Role& role, double length) {
  const recipe::EngineKind& engine = recipe.engine_of(role).kind();
  if (!engine.speculation.fix_length) return false;
  const auto [variables, arguments] = engine.speculation.fix_length(role, length);
  for (const auto& [name, value] : variables) variables_in(tree, role.name).set(name, yaml::make_text(value));
  for (const auto& [flag, value] : arguments) set_argument(arguments_in(tree, engine.type, role.name), flag, value);
  return !variables.empty() || !arguments.empty();
}

yaml::Node& arguments_in(yaml::Node& tree, std::string_view engine, const std::string& role) {
  if (tree["backend"].is_map() && !tree["roles"][role].find("args"))
    return tree.find("backend")->ensure_map(fmt::format("{}_config", engine)).ensure_map(section_of(role));
  return tree.ensure_map("roles").ensure_map(role).ensure_map("args");
}

void set_argument(yaml::Node& arguments, std::string_view flag, yaml::Node value) {
  const auto is_it = [&](const yaml::Node& argument) { return recipe::same_flag(argument.key, flag); };
  if (value.is_null()) {
    std::erase_if(arguments.children, is_it);
  } else {
    const yaml::Node* present = find_where(arguments.children, is_it);
    arguments.set(present ? present->key : std::string(flag), std::move(value));
  }
}

}  // namespace srtctl::inferencex
