#pragma once

// Field tables. Each block of a file is read into a struct with a member `void fields(yaml::Fields&)`, which names each
// key once:
//
//   table.add("gpus_per_node", gpus_per_node, "GPUs on each node.", {.min = 1});
//
// The reader, the JSON Schema and the reference page all come from that table. A key's type is its member's type, and
// its default is the member's initial value. A member may be a string, bool, int, double, Node (a mapping with any
// keys), block or CustomValue. It may also be an optional, vector or OrderedMap of those. A null in the file leaves the
// default, except for a bool or a number.

#include "srtctl/base/json_record.hpp"
#include "srtctl/yaml/reader.hpp"

namespace srtctl::yaml {

class Fields;

template <class T>
concept Block = requires(T block, Fields& table) { block.fields(table); };

/// A type that reads itself, because it can be written in several forms.
template <class T>
concept CustomValue = requires(T value, const Node& node, Reader& reader) {
  { value.read(node, reader) } -> std::same_as<bool>;
  { T::schema() } -> std::same_as<Json>;
};

template <class T>
bool read_value(const Node& node, T& out, Reader& reader, const Rules& rules = {});
template <class T>
Json schema_of(const Rules& rules = {});

class Fields {
 public:
  /// With this constructor, the table describes its fields for the schema.
  Fields() = default;
  /// With this constructor, the table reads its fields from `map`.
  Fields(const Node& map, Reader& reader) : map_(&map), reader_(&reader) {}

  template <class T>
  void add(std::string_view key, T& member, std::string_view meaning, const Rules& rules = {}) {
    if (!reader_) return describe(key, schema_of<T>(rules), default_of(member), meaning, rules);
    const Node* node = look_up(key, rules);
    if (!node) return;
    const Reader::Scope scope(*reader_, *node);
    if (!node->is_null() || rules.required || std::is_arithmetic_v<T>) {
      read_value(*node, member, *reader_, rules);
    } else if (rules.null_is_empty) {
      member = T{};
    }
  }

  /// Accepts a key of any type, and warns that nothing acts on it.
  void unused(std::string_view key, std::string_view meaning);
  /// Names keys that are handled before the block is read. They are only used as suggestions for a misspelt key.
  void also_known(std::string_view keys) { also_known_ = keys; }
  /// For fields that only some kinds of a block have: `if (table.when(type == "vllm"))`.
  bool when(bool condition) const { return condition || !reader_; }

  void reject_unknown_keys();
  Json schema(const Rules& rules) const;

 private:
  template <class T>
  static Json default_of(const T& member) {
    if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) return member;
    return {};
  }

  const Node* look_up(std::string_view key, const Rules& rules);
  void describe(std::string_view key, Json schema, const Json& fallback, std::string_view meaning, const Rules& rules);

  const Node* map_ = nullptr;
  Reader* reader_ = nullptr;
  std::vector<std::string_view> keys_;
  std::vector<std::string_view> missing_;
  std::size_t found_ = 0;
  std::string_view also_known_;
  Json::Object properties_;
  Words required_;
};

/// `type` is a JSON Schema type.
Json scalar_schema(std::string_view type, const Rules& rules = {});
Json any_of(Json::Array schemas);

template <Block T>
bool read_block(const Node& node, T& out, Reader& reader, const Rules& rules) {
  if (node.is_scalar() && !rules.shorthand.empty()) {
    return read_block(make_map({{rules.shorthand, node}}), out, reader, rules);
  }
  if (!node.is_map()) return reader.refuse(node, "a mapping");
  Fields table(node, reader);
  out.fields(table);
  table.reject_unknown_keys();
  return true;
}

/// Returns false if `node` as a whole has the wrong shape.
template <class T>
bool read_value(const Node& node, T& out, Reader& reader, const Rules& rules) {
  if constexpr (detail::kIsInstance<T, std::optional>) {
    if (!read_value(node, out.emplace(), reader, rules)) out.reset();
    return out.has_value();
  } else if constexpr (detail::kIsInstance<T, std::vector>) {
    if (!node.is_list()) return reader.refuse(node, "a list");
    out.clear();
    for (const Node& item : node.children) {
      const Reader::Scope scope(reader, item);
      if (!read_value(item, out.emplace_back(), reader, rules)) out.pop_back();
    }
    return true;
  } else if constexpr (detail::kIsInstance<T, OrderedMap>) {
    if (!node.is_map()) return reader.refuse(node, "a mapping");
    out = {};
    for (const Node& member : node.children) {
      const Reader::Scope scope(reader, member);
      if (!read_value(member, out.append(member.key, {}), reader, rules)) out.erase(member.key);
    }
    return true;
  } else if constexpr (CustomValue<T>) {
    return out.read(node, reader);
  } else if constexpr (Block<T>) {
    return read_block(node, out, reader, rules);
  } else {
    return reader.read(node, out, rules);
  }
}

template <class T>
Json schema_of(const Rules& rules) {
  if constexpr (detail::kIsInstance<T, std::optional>) {
    return schema_of<typename T::value_type>(rules);
  } else if constexpr (detail::kIsInstance<T, std::vector>) {
    return Json::Object{{"type", "array"}, {"items", schema_of<typename T::value_type>(rules)}};
  } else if constexpr (detail::kIsInstance<T, OrderedMap>) {
    return Json::Object{{"type", "object"}, {"additionalProperties", schema_of<typename T::Entry::second_type>(rules)}};
  } else if constexpr (CustomValue<T>) {
    return T::schema();
  } else if constexpr (Block<T>) {
    Fields table;
    T().fields(table);
    return table.schema(rules);
  } else if constexpr (std::is_same_v<T, Node>) {
    return rules.or_boolean ? any_of({scalar_schema("boolean"), scalar_schema("object")}) : scalar_schema("object");
  } else if constexpr (std::is_arithmetic_v<T>) {
    return scalar_schema(std::is_same_v<T, bool> ? "boolean" : std::is_integral_v<T> ? "integer" : "number", rules);
  } else {
    return scalar_schema("string", rules);
  }
}

/// Reads a whole document. Findings go to `reader`.
template <class T>
T read(const Node& root, Reader& reader) {
  T out;
  const Reader::Scope scope(reader, root);
  read_value(root, out, reader);
  return out;
}

}  // namespace srtctl::yaml
