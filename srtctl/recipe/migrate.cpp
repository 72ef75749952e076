// An override cannot be rewritten alone, because what one key becomes depends on other keys. So each variant is merged
// with the base and rewritten whole. Its new override is then its difference from the new base.

#include "srtctl/recipe/migrate.hpp"

#include "srtctl/recipe/engine_kind.hpp"
#include "srtctl/recipe/upgrade.hpp"
#include "srtctl/recipe/variants.hpp"
#include "srtctl/yaml/editing.hpp"

namespace srtctl::recipe {
namespace {

yaml::Node emptied(const yaml::Node& map) {
  return {
      .kind = yaml::Kind::map, .key_kind = map.key_kind, .span = map.span, .key = map.key, .key_span = map.key_span};
}

/// Moves the member `key`, if there is one, to just before the first of `others`.
void move_before(yaml::Node& map, std::string_view key, Literals others) {
  auto& members = map.children;
  const auto moved = std::ranges::find(members, key, &yaml::Node::key);
  const auto first =
      std::find_if(members.begin(), moved, [&](const yaml::Node& member) { return has(others, member.key); });
  if (moved != members.end()) std::rotate(first, moved, moved + 1);
}

/// upgrade() appends the keys that it creates. In a file that people read, those keys belong where `backend` stood.
void tidy(yaml::Node& variant, const yaml::Node& original) {
  if (yaml::Node* engine = variant.find("engine"); engine && engine->is_map()) {
    if (engine->children.empty()) engine->assign(yaml::make_text(kDefaultEngine));
    if (engine->children.size() == 1 && engine->find("type")) engine->assign((*engine)["type"]);
  }
  const auto& old = original.children;
  auto anchor = std::ranges::find(old, "backend", &yaml::Node::key);
  if (anchor == old.end()) anchor = std::ranges::find(old, "resources", &yaml::Node::key);
  const auto next = std::find_if(anchor == old.end() ? anchor : anchor + 1, old.end(), [&](const yaml::Node& member) {
    return variant.find(member.key) && member.key != "engine" && member.key != "roles";
  });
  for (const std::string_view key : {"engine", "roles", "services"}) {
    auto member = original.find(key) ? std::nullopt : variant.take(key);
    if (!member) continue;
    const auto place =
        next == old.end() ? variant.children.end() : std::ranges::find(variant.children, next->key, &yaml::Node::key);
    variant.children.insert(place, *std::move(member));
  }
  if (yaml::Node* roles = variant.find("roles"); roles && !original.find("roles")) {
    for (yaml::Node& role : roles->children) move_before(role, "gpus", {"env", "args"});
  }
}

yaml::Node upgraded(const yaml::Node& original, Diagnostics& diagnostics) {
  yaml::Node variant = original;
  Diagnostics found;
  upgrade(variant, found);
  diagnostics.merge(found);
  tidy(variant, original);
  return variant;
}

/// Returns the override that turns `base` into `wanted`. A value that the user wrote in an override is kept, even if it
/// equals the base's value.
yaml::Node difference(const yaml::Node& base, const yaml::Node& wanted) {
  yaml::Node over = emptied(wanted);
  for (const yaml::Node& member : wanted.children) {
    const yaml::Node* present = base.find(member.key);
    if (present && present->is_map() && member.is_map()) {
      if (yaml::Node inner = difference(*present, member); !inner.children.empty())
        over.children.push_back(std::move(inner));
    } else if (!present || !same_value(*present, member) ||
               (member.is_scalar() && member.span && member.span != present->span)) {
      over.children.push_back(member);
    }
  }
  for (const yaml::Node& member : base.children) {
    if (!wanted.find(member.key)) over.set(member.key, {});
  }
  return over;
}

/// Builds one zip group from the overrides of its elements.
yaml::Node zipped(const yaml::Node& base, const std::vector<yaml::Node>& overrides) {
  yaml::Node group = emptied(overrides.front());
  for (const yaml::Node& over : overrides) {
    for (const yaml::Node& member : over.children) {
      if (group.find(member.key)) continue;
      const yaml::Node& inherited = base[member.key];
      std::vector<yaml::Node> values;
      for (const yaml::Node& other : overrides) {
        values.push_back(other.find(member.key) ? other[member.key] : inherited.is_map() ? emptied(member) : inherited);
      }
      const bool constant =
          std::ranges::all_of(values, [&](const yaml::Node& value) { return same_value(value, member); });
      yaml::Node& axis = group.children.emplace_back(member);
      if (std::ranges::all_of(values, &yaml::Node::is_map)) {
        axis.assign(zipped(inherited, values));
      } else if (!constant || member.is_list() || member.key == "name") {
        axis.assign(yaml::make_list(constant && member.key != "name" ? std::vector{member} : values));
      }
    }
  }
  return group;
}

std::size_t longest_axis(const yaml::Node& node) {
  std::size_t longest = node.is_list() ? node.children.size() : 0;
  for (std::size_t i = 0; node.is_map() && i < node.children.size(); ++i)
    longest = std::max(longest, longest_axis(node.children[i]));
  return longest;
}

yaml::Node migrated_override(const yaml::Node& root, const yaml::Node& given, const yaml::Node& base,
                             Diagnostics& diagnostics) {
  std::vector<yaml::Node> overrides;
  std::vector<yaml::Node> names;
  for (const Choice& choice : select_variants(root, given.key, diagnostics)) {
    yaml::Node& over = overrides.emplace_back(difference(base, upgraded(resolve_variant(root, choice), diagnostics)));
    names.push_back(over["name"]);
    over.take("schema");
    if (choice.index ? !given["name"].is_list() : !given.find("name")) over.take("name");
  }
  if (overrides.empty()) return given;
  if (!is_zip_key(given.key)) return overrides.front();
  yaml::Node group = zipped(base, overrides);
  // The elements may have differed only in keys that were removed. A list of names then keeps the number of elements.
  if (longest_axis(group) < overrides.size()) group.set("name", yaml::make_list(names));
  return group;
}

/// Expands the shorthand `engine: NAME`, so that `same_value` does not take the shorthand for a difference.
yaml::Node with_engine_block(yaml::Node variant) {
  expand_shorthand(variant.find("engine"), "type");
  return variant;
}

bool needs_migration(const yaml::Node& variant) {
  Diagnostics ignored;
  return is_schema_1(variant) || !same_value(with_engine_block(upgraded(variant, ignored)), with_engine_block(variant));
}

}  // namespace

std::optional<yaml::Node> migrate(const yaml::Node& root, Diagnostics& diagnostics) {
  std::vector<Choice> choices = select_variants(root, "", diagnostics);
  if (choices.empty()) return std::nullopt;
  const bool has_base = root.find("base") != nullptr;
  if (!has_base) choices = {{}};
  if (std::ranges::none_of(choices,
                           [&](const Choice& choice) { return needs_migration(resolve_variant(root, choice)); }))
    return std::nullopt;

  yaml::Node result = has_base ? root : upgraded(root, diagnostics);
  if (has_base) {
    yaml::Node base = upgraded(resolve_variant(root, {"base"}), diagnostics);
    for (yaml::Node& member : result.children) {
      if (is_variant_key(member.key)) member.assign(migrated_override(root, root[member.key], base, diagnostics));
    }
    base.take("schema");
    result.find("base")->assign(std::move(base));
    // These members only held anchors, and every alias has now been written out.
    std::erase_if(result.children, holds_anchors);
  }
  result.take("schema");
  result.children.insert(result.children.begin(), yaml::make_plain("2"))->key = "schema";
  return diagnostics.has_errors() ? std::nullopt : std::optional(std::move(result));
}

}  // namespace srtctl::recipe
