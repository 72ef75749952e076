#include "srtctl/yaml/fields.hpp"

namespace srtctl::yaml {

const Node* Fields::look_up(std::string_view key, const Rules& rules) {
  keys_.push_back(key);
  const Node* node = map_->find(key);
  if (!node && rules.required && !has(reader_->excused_keys, key)) missing_.push_back(key);
  if (!node) return nullptr;
  ++found_;
  // No warning is needed if the key only switches off a feature that srtctl does not have.
  if (rules.unused && !node->is_null() && node->boolean().value_or(true)) warn_unused(reader_->diagnostics(), *node);
  return node;
}

void Fields::unused(std::string_view key, std::string_view meaning) {
  if (!reader_) return describe(key, Json::Object{}, {}, meaning, {.unused = true});
  look_up(key, {.unused = true});
}

void Fields::reject_unknown_keys() {
  if (found_ < map_->children.size()) {
    std::vector<std::string_view> candidates = split_blanks(also_known_);
    candidates.insert(candidates.begin(), keys_.begin(), keys_.end());
    for (const Node& member : map_->children) {
      if (has(keys_, member.key)) continue;
      std::erase(candidates, member.key);
      const std::string meant = closest_match(member.key, candidates).value_or("");
      std::erase(missing_, meant);
      reader_
          ->error(member.place(), "unknown-field",
                  fmt::format("{} has no field `{}`", reader_->subject(), written_key(member)), meant)
          .help(did_you_mean(member.key, candidates));
    }
  }
  for (const std::string_view key : missing_) {
    reader_->error({}, "missing-field", fmt::format("{} needs `{}`", reader_->subject(), key), key);
  }
}

void Fields::describe(std::string_view key, Json schema, const Json& fallback, std::string_view meaning,
                      const Rules& rules) {
  if (rules.null_is_empty) schema = any_of({std::move(schema), scalar_schema("null")});
  schema.set("description", fmt::format("{}{}", meaning, rules.unused ? " Accepted, but has no effect." : ""));
  if (rules.required) {
    required_.emplace_back(key);
  } else if (!fallback.is_null() && fallback != Json("")) {
    schema.set("default", fallback);
  }
  properties_[key] = std::move(schema);
}

Json Fields::schema(const Rules& rules) const {
  Json::Object block{{"type", "object"}, {"properties", properties_}, {"additionalProperties", false}};
  if (!required_.empty()) block["required"] = required_;
  if (rules.shorthand.empty()) return block;
  return any_of({properties_.get(rules.shorthand), std::move(block)});
}

Json scalar_schema(std::string_view type, const Rules& rules) {
  Json::Object schema{{"type", type}};
  if (!rules.choices.empty()) {
    schema["enum"] = split(rules.choices, ' ');
  } else if (type == "string") {
    schema["type"] = Json::Array{"string", "number", "boolean"};  // A number or boolean is read as its text.
  }
  const auto limit = [&](double value) { return type == "integer" ? Json(static_cast<int>(value)) : Json(value); };
  if (rules.positive) schema["exclusiveMinimum"] = 0;
  if (rules.min) schema["minimum"] = limit(*rules.min);
  if (rules.max) schema["maximum"] = limit(*rules.max);
  return schema;
}

Json any_of(Json::Array schemas) { return Json::Object{{"anyOf", std::move(schemas)}}; }

}  // namespace srtctl::yaml
