#include "srtctl/recipe/variants.hpp"

#include <fnmatch.h>

#include "srtctl/recipe/grid.hpp"
#include "srtctl/yaml/editing.hpp"
#include "srtctl/yaml/size.hpp"

namespace srtctl::recipe {
namespace {

constexpr std::size_t kMaxValuesInAllVariants = 20'000'000;
constexpr std::size_t kMaxBytesOfCopies = 1024 * kMebibyte;

void collect_axes(const yaml::Node& node, std::vector<const yaml::Node*>& axes) {
  if (node.is_list()) return axes.push_back(&node);
  for (const yaml::Node& member : node.children) collect_axes(member, axes);
}

/// Returns the number of variants in a zip group, or 0 after an error.
std::size_t zip_length(const yaml::Node& group, Diagnostics& diagnostics) {
  std::vector<const yaml::Node*> axes;
  collect_axes(group, axes);
  if (axes.empty()) {
    diagnostics.error(group.place(), "bad-variants", "`{}` has no list to take its variants from", group.key);
    return 0;
  }
  const yaml::Node* longest = std::ranges::max(axes, {}, [](const yaml::Node* axis) { return axis->children.size(); });
  std::size_t length = longest->children.size();
  for (const yaml::Node* axis : axes) {
    const std::size_t own = axis->children.size();
    if (own == 1 || (own > 0 && own == longest->children.size())) continue;
    diagnostics
        .error(axis->place(), "bad-variants", "`{}` has {}", axis->key, count_of(std::ssize(axis->children), "value"))
        .also(longest->place(), fmt::format("`{}` has {}", longest->key, longest->children.size()))
        .help("each list of a zip group has one value, or one for each variant; a literal list is `[[...]]`");
    length = 0;
  }
  return length;
}

yaml::Node zip_element(const yaml::Node& node, std::size_t index) {
  yaml::Node element{.key_kind = node.key_kind, .key = node.key, .key_span = node.key_span};
  if (!node.is_map()) {
    element.assign(node.is_list() ? node.children[std::min(index, node.children.size() - 1)] : node);
    return element;
  }
  element.kind = yaml::Kind::map;
  element.span = node.span;
  for (const yaml::Node& member : node.children) element.children.push_back(zip_element(member, index));
  return element;
}

void add_zipped_values(const yaml::Node& node, const std::string& path, std::size_t index, Json& values) {
  if (node.is_list() && node.children.size() > 1 && path != "name") values.set(path, to_json(zip_element(node, index)));
  if (!node.is_map()) return;
  for (const yaml::Node& member : node.children)
    add_zipped_values(member, path + (path.empty() ? "" : ".") + member.key, index, values);
}

void add_choices(const yaml::Node& variant, std::vector<Choice>& choices, Diagnostics& diagnostics) {
  if (!variant.is_map() && !variant.is_null()) {
    diagnostics.error(variant.place(), "bad-variants", "`{}` must be a mapping, not {}", variant.key,
                      describe(variant));
  } else if (variant.find("sweep")) {
    diagnostics.error(variant["sweep"].place(), "bad-variants", "a file has either `sweep` or `base`")
        .help("a `zip_override_*` group lists values too");
  } else if (!is_zip_key(variant.key)) {
    choices.push_back({variant.key});
  } else {
    for (std::size_t i = 0, length = zip_length(variant, diagnostics); i < length; ++i)
      choices.push_back({variant.key, i});
  }
}

bool looks_like_a_recipe(const yaml::Node& root) {
  return root.children.empty() || std::ranges::any_of(root.children, [](const yaml::Node& member) {
           return is_variant_key(member.key) ||
                  is_one_of(member.key, {"base", "sweep", "schema", "name", "model", "resources", "roles", "engine",
                                         "backend", "benchmark", "benchmarks"});
         });
}

bool is_stray_key(std::string_view key) { return !is_variant_key(key) && !is_one_of(key, {"base", "schema", "lock"}); }

/// Other keys beside `base` may hold anchors, but they may also be mistakes.
void warn_of_stray_keys(const yaml::Node& root, Diagnostics& diagnostics) {
  for (const yaml::Node& member : root.children) {
    if (!is_stray_key(member.key) || holds_anchors(member)) continue;
    diagnostics.warning(member.place(), "unused-key", "`{}` has no effect beside `base`", member.key)
        .help("move it into `base`, or name it `override_*` or `zip_override_*`");
  }
}

std::vector<Choice> select_overrides(const yaml::Node& root, const std::string& selector, Diagnostics& diagnostics) {
  Words keys = filtered(mapped(root.children, &yaml::Node::key), is_variant_key);
  std::ranges::sort(keys);
  std::vector<Choice> choices;
  add_choices(root["base"], choices, diagnostics);
  if (selector == "base" || (selector.empty() && keys.empty())) return choices;

  choices.clear();
  const bool is_glob = selector.find_first_of("*?") != std::string::npos;
  const std::string group = is_glob ? selector : selector.substr(0, selector.find('['));
  for (const std::string& key : keys) {
    if (group.empty() || key == group || (is_glob && fnmatch(group.c_str(), key.c_str(), 0) == 0)) {
      add_choices(root[key], choices, diagnostics);
    }
  }
  const std::size_t in_group = choices.size();
  if (group != selector) std::erase_if(choices, [&](const Choice& choice) { return choice.label() != selector; });
  if (choices.empty() && !diagnostics.has_errors()) {
    keys.emplace_back("base");
    diagnostics.error(root[root.find(group) ? group : "base"].place(), "bad-selector", "no variant is `{}`", selector)
        .help(in_group > 0 ? fmt::format("`{}` has {}, counted from 0", group, count_of(in_group, "variant"))
                           : "the file has " + join(keys, ", "));
  }
  return choices;
}

/// Checks the size of all variants before any is made, because a short file can describe more than fits into memory.
void check_expansion(const yaml::Node& root, const std::vector<Choice>& choices, Diagnostics& diagnostics) {
  if (choices.size() > kMaxVariants) {
    diagnostics.error(root.span, "input-too-large", "the file has more than {} variants", kMaxVariants);
    return;
  }
  const bool is_grid = !choices.empty() && choices[0].is_grid_point();
  const std::size_t each = is_grid ? most_values_of_a_point(root) : count_values(root["base"]);
  std::size_t total = choices.size() * each;
  for (const Choice& choice : choices) {
    if (is_zip_key(choice.key) && total <= kMaxValuesInAllVariants) {
      total += count_values(zip_element(root[choice.key], *choice.index));
    }
  }
  if (is_grid && each > yaml::kMaxValues) {
    diagnostics.error(root["sweep"].place(), "input-too-large",
                      "with its placeholders filled in, a variant has more than {} values", yaml::kMaxValues);
  } else if (total > kMaxValuesInAllVariants) {
    diagnostics.error(root.span, "input-too-large", "the variants have more than {} values in all",
                      kMaxValuesInAllVariants);
  } else if (root.span && choices.size() * root.span.source->text.size() > kMaxBytesOfCopies) {
    diagnostics.error(root.span, "input-too-large", "each variant keeps a copy of the file, more than {} MiB in all",
                      kMaxBytesOfCopies / kMebibyte);
  }
}

}  // namespace

bool holds_anchors(const yaml::Node& member) {
  const Span key = member.key_span;
  if (!is_stray_key(member.key) || !key || key.source != member.span.source || member.span.end() < key.offset)
    return false;
  return contains(Span{key.source, key.offset, member.span.end() - key.offset}.text(), "&");
}

std::string Choice::label() const { return index ? fmt::format("{}[{}]", key, *index) : key; }

std::string Choice::suffix() const {
  const std::string stem = is_variant_key(key) ? key.substr(key.find("override_") + std::size("override")) : key;
  return index ? fmt::format("{}_{}", stem, *index) : stem;
}

std::vector<Choice> select_variants(const yaml::Node& root, std::string_view selector, Diagnostics& diagnostics) {
  std::vector<Choice> choices;
  if (!root.is_map()) {
    diagnostics.error(root.span, "wrong-type", "a recipe must be a mapping of keys, not {}", describe(root));
  } else if (!looks_like_a_recipe(root)) {
    diagnostics.error(root.children.front().place(), "not-a-recipe", "this file has no key of a recipe")
        .help("a cluster file is given with --cluster, and master configs are read by `matrix` and `ci`");
  } else if (root.find("base")) {
    warn_of_stray_keys(root, diagnostics);
    choices = select_overrides(root, std::string(selector), diagnostics);
  } else if (!root["sweep"].is_null()) {
    for (std::size_t i = 0, count = count_grid_points(root, diagnostics); i < count; ++i)
      choices.push_back({"sweep", i});
    if (const Choice* picked = find_by(choices, selector, &Choice::label)) {
      choices = {Choice(*picked)};
      selector = "";
    } else if (selector.starts_with("sweep[") && !choices.empty()) {
      diagnostics.error(root["sweep"].place(), "bad-selector", "no variant is `{}`", selector)
          .help(fmt::format("the grid has {}, counted from 0", count_of(std::ssize(choices), "point")));
    }
  } else {
    choices.emplace_back();
  }
  check_expansion(root, choices, diagnostics);
  if (diagnostics.has_errors()) return {};
  if (!selector.empty() && !root.find("base")) {
    diagnostics.warning(root.span, "bad-selector", "the selector `{}` is ignored: the file has no `base`", selector);
  }
  return choices;
}

Json swept_values(const yaml::Node& root, const Choice& choice) {
  if (choice.is_grid_point()) return grid_values(root, *choice.index);
  Json values;
  if (choice.index) add_zipped_values(root[choice.key], "", *choice.index, values);
  return values;
}

yaml::Node resolve_variant(const yaml::Node& root, const Choice& choice) {
  if (choice.is_grid_point()) return grid_point(root, *choice.index);
  yaml::Node variant = choice.key.empty() ? root : root["base"];
  variant.take("lock");
  if (choice.key.empty()) {
    variant.take("sweep");
    return variant;
  }
  if (root.find("schema") && !variant.find("schema") && variant.is_map()) {
    variant.children.insert(variant.children.begin(), root["schema"]);
  }
  if (choice.key == "base") return variant;

  const yaml::Node& given = root[choice.key];
  const yaml::Node& name = root["base"]["name"];
  lay_over(variant, choice.index ? zip_element(given, *choice.index) : given, yaml::Nulls::remove);
  const bool names_itself = choice.index ? given["name"].is_list() : !given["name"].is_null();
  if (!names_itself && name.is_scalar())
    variant.set("name", yaml::make_text(name.text + "_" + choice.suffix(), name.span));
  return variant;
}

}  // namespace srtctl::recipe
