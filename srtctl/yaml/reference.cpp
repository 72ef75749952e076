#include "srtctl/yaml/reference.hpp"

#include "srtctl/base/text.hpp"

namespace srtctl::yaml {
namespace {

std::string code_text(const Json& value) { return "`" + text_or_json(value) + "`"; }

std::string range_in_words(const Json& schema) {
  const Json& low = schema["minimum"];
  const Json& high = schema["maximum"];
  const std::string from = schema.contains("exclusiveMinimum") ? " above 0"
                           : low.is_null()                     ? ""
                                                               : " from " + dump_json(low);
  return from + (high.is_null() ? "" : " up to " + dump_json(high));
}

std::string type_in_words(const Json& schema) {
  Words forms;
  for (const Json& choice : schema["enum"].items()) forms.push_back(code_text(choice));
  for (const Json& form : schema["anyOf"].items()) forms.push_back(type_in_words(form));
  if (!forms.empty()) return join(forms, schema.contains("enum") ? ", " : " or ");
  const Json& type = schema["type"];
  if (type.is_null()) return "anything";
  if (type.is_array() || type.text() == "string") return "text";
  if (type.text() == "array") return "list of " + type_in_words(schema["items"]);
  if (type.text() != "object") return type.text() + range_in_words(schema);
  if (schema.contains("properties")) return "block";
  return schema.contains("additionalProperties") ? "map to " + type_in_words(schema["additionalProperties"]) : "map";
}

/// Returns the block that a value is or contains, and the text that joins the block's keys to the value's path.
std::pair<const Json*, std::string> block_within(const Json& schema) {
  if (schema.contains("properties")) return {&schema, "."};
  for (const Json& form : schema["anyOf"].items()) {
    if (auto found = block_within(form); found.first) return found;
  }
  for (const auto& [key, step] : {std::pair{"items", "[]"}, {"additionalProperties", ".NAME"}}) {
    if (!schema[key].is_object()) continue;
    if (const auto [block, rest] = block_within(schema[key]); block) return {block, step + rest};
  }
  return {};
}

constexpr std::string_view kHeading = "| Key | Type | Default | Meaning |\n|---|---|---|---|\n";

std::string row_of(const Json& block, const std::string& key, const std::string& prefix) {
  const Json& field = block["properties"][key];
  const std::string fallback = has(block["required"].items(), Json(key)) ? "required"
                               : field.contains("default")               ? code_text(field["default"])
                                                                         : "";
  return fmt::format("| `{}{}` | {} | {} | {} |\n", prefix, key, type_in_words(field), fallback,
                     field["description"].text());
}

/// `shown` holds the blocks that have their rows already, by their paths.
std::string rows_below(const Json& field, const std::string& path, OrderedMap<const Json*>& shown) {
  const auto [block, step] = block_within(field);
  if (!block) return "";
  for (const auto& [earlier_path, earlier] : shown) {
    if (*earlier == *block) return fmt::format("| `{}{}*` | | | The keys of `{}`. |\n", path, step, earlier_path);
  }
  shown.append(path, block);
  std::string rows;
  for (const auto& [key, member] : (*block)["properties"].members())
    rows += row_of(*block, key, path + step) + rows_below(member, path + step + key, shown);
  return rows;
}

}  // namespace

Json schema_document(std::string_view title, const Json& schema) {
  Json::Object document{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}};
  document.update(schema.members());
  return document;
}

std::string reference_tables(const Json& schema) {
  std::string page(kHeading);
  for (const auto& [key, field] : schema["properties"].members()) page += row_of(schema, key, "");
  OrderedMap<const Json*> shown;
  for (const auto& [key, field] : schema["properties"].members()) {
    if (!block_within(field).first) continue;
    page += fmt::format("\n## `{}`\n\n{}\n\n{}{}", key, field["description"].text(), kHeading,
                        rows_below(field, key, shown));
  }
  return page;
}

}  // namespace srtctl::yaml
