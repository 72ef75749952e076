#include "srtctl/yaml/node.hpp"

#include "srtctl/base/secrets.hpp"
#include "srtctl/yaml/scalar.hpp"

namespace srtctl::yaml {

std::optional<bool> Node::boolean() const { return kind == Kind::boolean ? plain_boolean(text) : std::nullopt; }

std::optional<std::int64_t> Node::integer() const { return kind == Kind::integer ? plain_integer(text) : std::nullopt; }

std::optional<double> Node::number() const {
  if (const auto whole = integer()) return static_cast<double>(*whole);
  return kind == Kind::floating ? plain_float(text) : std::nullopt;
}

const Node* Node::find(std::string_view name) const { return is_map() ? find_by(children, name, &Node::key) : nullptr; }

const Node& Node::operator[](std::string_view name) const {
  const Node* member = find(name);
  return member ? *member : kNullNode;
}

const Node& Node::at(std::string_view dotted_path) const {
  const std::size_t dot = dotted_path.find('.');
  const Node& member = (*this)[dotted_path.substr(0, dot)];
  return dot == std::string_view::npos ? member : member.at(dotted_path.substr(dot + 1));
}

const Node& Node::nearest(std::string_view dotted_path) const {
  const std::size_t dot = dotted_path.find('.');
  const std::string_view name = dotted_path.substr(0, dot);
  const auto index = is_list() ? parse_integer(name) : std::nullopt;
  const Node* child = index >= 0 && index < std::ssize(children) ? &children[*index] : find(name);
  if (child && dot != std::string_view::npos) child = &child->nearest(dotted_path.substr(dot + 1));
  return child && child->place() ? *child : *this;
}

Node& Node::set(std::string_view name, Node value) {
  kind = Kind::map;
  value.key = name;
  Node* member = find(name);
  if (!member) return children.emplace_back(std::move(value));
  if (!value.key_span) value.key_span = member->key_span;
  return *member = std::move(value);
}

Node& Node::ensure_map(std::string_view name) {
  Node* member = find(name);
  return member && !member->is_null() ? *member : set(name, make_map());
}

std::optional<Node> Node::take(std::string_view name) {
  Node* member = find(name);
  if (!member) return std::nullopt;
  Node taken = std::move(*member);
  children.erase(children.begin() + (member - children.data()));
  return taken;
}

void Node::assign(Node other) {
  other.key = std::move(key);
  other.key_kind = key_kind;
  other.key_span = key_span;
  *this = std::move(other);
}

Node make_text(std::string text, Span span) { return {.kind = Kind::text, .text = std::move(text), .span = span}; }

Node make_plain(std::string text, Span span) {
  const Kind kind = kind_of_plain(text);
  return {.kind = kind, .plain = true, .text = std::move(text), .span = span};
}

Node make_list(std::vector<Node> items) {
  for (Node& item : items) {
    item.key.clear();
    item.key_span = {};
  }
  return {.kind = Kind::list, .children = std::move(items)};
}

Node make_map(std::initializer_list<std::pair<std::string_view, Node>> members) {
  Node map{.kind = Kind::map};
  for (const auto& [name, value] : members) map.set(name, value);
  return map;
}

Words texts_of(const Node& list) { return mapped(list.children, &Node::text); }

bool same_value(const Node& a, const Node& b) {
  // Compare the values as text, because `.nan` is not equal to itself as a number.
  constexpr JsonStyle kCanonical{.sort_keys = true, .allow_nan = true};
  return dump_json(to_json(a), kCanonical) == dump_json(to_json(b), kCanonical);
}

std::string describe(const Node& node) {
  if (node.is_scalar() && holds_secret(node.key, node.text)) return "a text with a credential";
  constexpr std::size_t kLongest = 40;
  if (node.is_null()) return "nothing";
  if (node.is_list()) return "a list";
  if (node.is_map()) return "a mapping";
  if (node.text.size() > kLongest) return "a long text";
  return fmt::format("{}`{}`", node.is_text() ? "the text " : "", node.text);
}

Json to_json(const Node& node) {
  if (node.is_list()) {
    return mapped(node.children, [](const Node& child) { return to_json(child); });
  }
  if (node.is_map()) {
    Json::Object members;
    for (const Node& child : node.children) members.append(child.key, to_json(child));
    return members;
  }
  if (const auto value = node.boolean()) return *value;
  if (const auto value = node.integer()) return *value;
  if (const auto value = node.number()) return *value;
  return node.is_null() ? Json() : Json(node.text);
}

Node from_json(const Json& json) {
  if (json.is_string()) return make_text(json.text());
  if (json.is_number() && !json.is_integer()) return make_plain(float_spelling(*json.number()));
  if (!json.is_array() && !json.is_object()) return make_plain(dump_json(json));
  Node node = json.is_array() ? make_list() : make_map();
  for (const Json& item : json.items()) node.children.push_back(from_json(item));
  for (const auto& [name, member] : json.members()) node.children.emplace_back(from_json(member)).key = name;
  return node;
}

}  // namespace srtctl::yaml
