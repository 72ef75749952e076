#include "srtctl/recipe/grid.hpp"

#include "srtctl/base/expansion.hpp"
#include "srtctl/recipe/variants.hpp"
#include "srtctl/yaml/scalar.hpp"
#include "srtctl/yaml/size.hpp"

namespace srtctl::recipe {
namespace {

/// Formats a value for use inside a longer text.
std::string embedded_text(const yaml::Node& value) {
  if (value.kind == yaml::Kind::integer) return value.text;
  return value.is_list() ? join(mapped(value.children, embedded_text), ",") : word_of(value);
}

struct GridValues {
  OrderedMap<const yaml::Node*> by_placeholder;
  TextMap texts;
};

void substitute(yaml::Node& node, const GridValues& values) {
  for (yaml::Node& child : node.children) substitute(child, values);
  if (!node.is_text() || !contains(node.text, "{")) return;
  const yaml::Node* whole = values.by_placeholder.get(node.text);
  if (!whole) {
    node.text = fill_placeholders(node.text, values.texts);
    return;
  }
  // The value keeps its type, and is spelled as it would be in a longer text.
  yaml::Node value = *whole;
  if (value.is_scalar() && yaml::kind_of_plain(embedded_text(value)) == value.kind) value.text = embedded_text(value);
  node.assign(std::move(value));
}

bool mentions(const yaml::Node& node, const std::string& placeholder) {
  return contains(node.text, placeholder) ||
         std::ranges::any_of(node.children, [&](const yaml::Node& child) { return mentions(child, placeholder); });
}

bool is_part_of_points(const yaml::Node& member) { return member.key != "sweep" && member.key != "lock"; }

/// `sizes` has the largest value of each parameter.
std::size_t values_filled_in(const yaml::Node& node, const OrderedMap<std::size_t>& sizes) {
  std::size_t count = 0;
  for (const yaml::Node& child : node.children) count += values_filled_in(child, sizes);
  std::string_view text = node.text;
  for (std::size_t close = 0; (close = text.find('}')) != std::string_view::npos; text.remove_prefix(close + 1)) {
    const std::size_t open = text.rfind('{', close);
    if (open != std::string_view::npos) count += sizes.get(text.substr(open + 1, close - open - 1));
  }
  return count;
}

/// Returns each parameter's value in combination `index`, in the recipe's order.
OrderedMap<const yaml::Node*> chosen_values(const yaml::Node& root, std::size_t index) {
  OrderedMap<const yaml::Node*> chosen;
  const auto& parameters = root["sweep"].children;
  for (const yaml::Node& parameter : parameters) chosen.append(parameter.key, nullptr);
  for (auto parameter = parameters.rbegin(); parameter != parameters.rend(); ++parameter) {
    chosen[parameter->key] = &parameter->children[index % parameter->children.size()];
    index /= parameter->children.size();
  }
  return chosen;
}

}  // namespace

std::size_t count_grid_points(const yaml::Node& root, Diagnostics& diagnostics) {
  const yaml::Node& sweep = root["sweep"];
  if (!sweep.is_map()) {
    diagnostics.error(sweep.place(), "bad-variants", "`sweep` must map parameters to lists of values");
    return 0;
  }
  std::size_t count = 1;
  for (const yaml::Node& parameter : sweep.children) {
    if (!parameter.is_list() || parameter.children.empty()) {
      diagnostics.error(parameter.place(), "bad-variants", "`{}` must be a list with at least one value",
                        parameter.key);
      count = 0;
    } else if (!mentions(root, "{" + parameter.key + "}")) {
      diagnostics.warning(parameter.place(), "unused-key", "no value holds `{{{}}}`", parameter.key)
          .help("variants that differ only in this parameter run the same job");
    }
    count = std::min(count * parameter.children.size(), kMaxVariants + 1);
  }
  return count;
}

std::size_t most_values_of_a_point(const yaml::Node& root) {
  OrderedMap<std::size_t> sizes;
  std::size_t count = 0;
  for (const yaml::Node& parameter : root["sweep"].children) {
    std::size_t largest = 0;
    for (const yaml::Node& value : parameter.children) largest = std::max(largest, count_values(value));
    count += sizes.append(parameter.key, largest);  // Each parameter's value is also part of the variant's name.
  }
  for (const yaml::Node& member : root.children) {
    if (is_part_of_points(member)) count += count_values(member) + values_filled_in(member, sizes);
  }
  return count;
}

Json grid_values(const yaml::Node& root, std::size_t index) {
  Json::Object values;
  for (const auto& [name, value] : chosen_values(root, index)) values.append(name, to_json(*value));
  return values;
}

yaml::Node grid_point(const yaml::Node& root, std::size_t index) {
  GridValues values;
  std::string label;
  for (const auto& [name, value] : chosen_values(root, index)) {
    values.by_placeholder.append("{" + name + "}", value);
    label += "_" + name + values.texts.append(name, embedded_text(*value));
  }
  yaml::Node point{.kind = yaml::Kind::map, .span = root.span};
  for (const yaml::Node& member : root.children) {
    if (is_part_of_points(member)) substitute(point.children.emplace_back(member), values);
  }
  if (yaml::Node* name = point.find("name"); name && name->is_scalar()) {
    name->assign(yaml::make_text(name->text + label, name->span));
  }
  return point;
}

}  // namespace srtctl::recipe
