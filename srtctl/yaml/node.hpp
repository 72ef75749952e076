#pragma once

// yaml/ reads the files that users write: recipes, cluster files, master configs and the changelog. It parses them into
// the tree below, in which every value keeps its position, so that a finding can point at the line that the user wrote.
// recipe/ and cluster/ read the tree into typed records through field tables (fields.hpp). matrix/ and changelog/ walk
// it directly.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "srtctl/base/json.hpp"
#include "srtctl/base/source.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::yaml {

enum class Kind : std::uint8_t { null, boolean, integer, floating, text, list, map };

/// A YAML value with its position. Aliases and merges are already expanded, and scalars are typed as PyYAML types them.
struct Node {
  Kind kind = Kind::null;
  bool plain = false;          // A scalar without quotes.
  Kind key_kind = Kind::text;  // The type of `key`.
  std::string text;            // A scalar's text as it was written, such as `8_192` or `yes`.
  Span span;                   // A collection's span reaches to the end of its last scalar.
  std::string key;             // The key, if this node is a member of a map.
  Span key_span;
  std::vector<Node> children;

  bool is_null() const { return kind == Kind::null; }
  bool is_text() const { return kind == Kind::text; }
  bool is_list() const { return kind == Kind::list; }
  bool is_map() const { return kind == Kind::map; }
  bool is_scalar() const { return !is_null() && !is_list() && !is_map(); }

  // These accessors return nothing for a value of another type. An integer also counts as a number.
  std::optional<bool> boolean() const;
  std::optional<std::int64_t> integer() const;
  std::optional<double> number() const;

  /// Where a finding about the whole member should point: at the key, if there is one.
  Span place() const { return key_span ? key_span : span; }
  /// Where a finding about only the value should point: at the value if it is a scalar, and otherwise at the key.
  Span value_place() const { return is_scalar() && span ? span : place(); }

  // Returns null if there is no such member, or if this node is not a map.
  const Node* find(std::string_view name) const;
  Node* find(std::string_view name) { return const_cast<Node*>(std::as_const(*this).find(name)); }
  /// Returns a null node if there is no such member.
  const Node& operator[](std::string_view name) const;
  /// Returns the value at a path of keys such as `roles.decode.gpus`, or a null node.
  const Node& at(std::string_view dotted_path) const;
  /// Like at(), but the path may hold positions in lists, as in `services.0.name`. If the user did not write that
  /// value, returns the deepest value on the way to it that the user did write.
  const Node& nearest(std::string_view dotted_path) const;

  /// Replaces a member in its place, or appends it. A null becomes a map first.
  Node& set(std::string_view name, Node value);
  /// Returns the member `name`. If that member is absent or null, it is first made an empty map.
  Node& ensure_map(std::string_view name);
  /// Removes a member and returns it.
  std::optional<Node> take(std::string_view name);
  /// Replaces this node's value by that of `other`. The node keeps its key.
  void assign(Node other);
};

/// What a look-up returns if it finds nothing.
inline const Node kNullNode;

Node make_text(std::string text, Span span = {});
/// The value that `text` has when it is written without quotes.
Node make_plain(std::string text, Span span = {});
Node make_list(std::vector<Node> items = {});
Node make_map(std::initializer_list<std::pair<std::string_view, Node>> members = {});

/// The texts of a list's items.
Words texts_of(const Node& list);

/// Whether two values mean the same, wherever and however they were written.
bool same_value(const Node& a, const Node& b);

/// Describes a value for a message: "a list", "the number 4", "the text `x`".
std::string describe(const Node& node);

Json to_json(const Node& node);
Node from_json(const Json& json);

}  // namespace srtctl::yaml
