#include "srtctl/matrix/checker.hpp"

namespace srtctl::matrix {
namespace {

constexpr std::int64_t kLargestInteger = 1'000'000'000;

/// Describes the type that `node` must have, or returns an empty text if it has that type.
std::string_view unmet_type(const yaml::Node& node, Type type) {
  const auto unless = [](bool met, std::string_view wanted) { return met ? "" : wanted; };
  const auto whole = node.integer();
  const bool is_too_large = whole && (*whole > kLargestInteger || *whole < -kLargestInteger);
  if (is_too_large && (type == Type::integer || type == Type::count)) return "at most 1000000000";
  switch (type) {
    case Type::text:
      return unless(node.is_text(), "text");
    case Type::name:
      return unless(node.is_text() && !node.text.empty(), "text that is not empty");
    case Type::integer:
      return unless(whole.has_value(), "a whole number");
    case Type::count:
      return unless(whole > 0, "a whole number above 0");
    case Type::number:
      return unless(node.number().has_value(), "a number");
    case Type::boolean:
      return unless(node.kind == yaml::Kind::boolean, "true or false");
    case Type::mapping:
      return unless(node.is_map(), "a mapping");
    default:
      return unless(node.is_list(), "a list");
  }
}

std::string_view how_to_spell(const yaml::Node& node, Type type) {
  if (type == Type::text || type == Type::name) {
    return node.is_map() ? "quote a text that holds `: `" : node.is_scalar() ? "put it in quotes" : "";
  }
  const bool was_quoted = node.is_text() && !node.plain && unmet_type(yaml::make_plain(node.text), type).empty();
  return was_quoted ? "remove the quotes" : "";
}

}  // namespace

FieldTable operator+(FieldTable table, const FieldTable& more) {
  append(table, more);
  return table;
}

Diagnostic& Checker::report(Span span, std::string_view name, const std::string& message) {
  ++errors_;
  return diagnostics_.error(span, name, "{}: {}", subject_, message);
}

bool Checker::check_type(const yaml::Node& node, Type type, const Field& field, bool is_item) {
  const std::string_view prefix = is_item ? "an item of " : "";
  if (const std::string_view wanted = unmet_type(node, type); !wanted.empty()) {
    report(node.value_place(), "wrong-type",
           fmt::format("{}`{}` must be {}, not {}", prefix, field.key, wanted, describe(node)))
        .help(std::string(how_to_spell(node, type)));
    return false;
  }
  if (field.note.empty() || !node.is_text() || has_word(field.note, node.text)) return true;
  report(node.value_place(), "bad-value", fmt::format("{}`{}` cannot be `{}`", prefix, field.key, node.text))
      .help("choose from " + replace_all(field.note, " ", ", "));
  return false;
}

bool Checker::value(const yaml::Node& node, const Field& field) {
  if (!check_type(node, field.type, field, false)) return false;
  if (field.type != Type::texts && field.type != Type::counts) return true;
  const int earlier = errors_;
  for (const yaml::Node& item : node.children)
    check_type(item, field.type == Type::texts ? Type::text : Type::count, field, true);
  return errors_ == earlier;
}

bool Checker::known_fields(const yaml::Node& map, std::string_view what, const FieldTable& table) {
  const int earlier = errors_;
  if (!map.is_map()) {
    report(map.place(), "wrong-type", fmt::format("{} must be a mapping, not {}", what, describe(map)));
    return false;
  }
  for (const Field& field : table) {
    const yaml::Node* member = map.find(field.key);
    if (!member) {
      if (field.need == Need::required)
        report(map.place(), "missing-field", fmt::format("{} needs `{}`", what, field.key));
    } else if (field.need == Need::forbidden) {
      if (!member->is_null()) report(member->place(), "unknown-field", fmt::format("`{}` {}", field.key, field.note));
    } else if (!member->is_null() || field.need != Need::optional) {
      value(*member, field);
    }
  }
  return errors_ == earlier;
}

bool Checker::fields(const yaml::Node& map, std::string_view what, const FieldTable& table) {
  const int earlier = errors_;
  known_fields(map, what, table);
  if (!map.is_map()) return false;
  for (const yaml::Node& member : map.children) {
    if (find_by(table, member.key, &Field::key)) continue;
    std::vector<std::string_view> keys;
    for (const Field& field : table) keys.push_back(field.key);
    report(member.place(), "unknown-field", fmt::format("{} has no field `{}`", what, member.key))
        .help(did_you_mean(member.key, keys));
  }
  return errors_ == earlier;
}

}  // namespace srtctl::matrix
