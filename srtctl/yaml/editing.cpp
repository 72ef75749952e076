#include "srtctl/yaml/editing.hpp"

namespace srtctl::yaml {

Node* key_at(Node& root, std::string_view dotted_path) {
  Node* node = &root;
  for (const std::string_view name : split(dotted_path, '.')) {
    if (!node->is_map() && !node->is_null()) return nullptr;
    Node* member = node->find(name);
    node = member ? member : &node->set(name, {});
  }
  return node;
}

void set_key(Node& root, std::string_view dotted_path, const Json& value) {
  if (Node* key = key_at(root, dotted_path)) key->assign(from_json(value));
}

void set_default_key(Node& root, std::string_view dotted_path, const Json& value) {
  if (root.at(dotted_path).is_null()) set_key(root, dotted_path, value);
}

void unset_key(Node& root, std::string_view dotted_path) {
  const std::size_t dot = dotted_path.find('.');
  if (dot == std::string_view::npos) {
    root.take(dotted_path);
  } else if (Node* member = root.find(dotted_path.substr(0, dot))) {
    unset_key(*member, dotted_path.substr(dot + 1));
  }
}

void lay_over(Node& base, const Node& over, Nulls nulls) {
  for (const Node& member : over.children) {
    Node* present = base.find(member.key);
    if (member.is_null() && nulls == Nulls::remove) {
      base.take(member.key);
    } else if (present && present->is_map() && member.is_map()) {
      lay_over(*present, member, nulls);
    } else {
      base.set(member.key, member);
    }
  }
}

void expand_shorthand(Node* block, std::string_view key) {
  if (block && block->is_scalar()) block->assign(make_map({{key, *block}}));
}

}  // namespace srtctl::yaml
