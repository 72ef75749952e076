#pragma once

// Changes to a tree that go deeper than one member. If a value on the way to a key is not a mapping, nothing is set.
// Whoever reads the tree later reports that value.

#include "srtctl/yaml/node.hpp"

namespace srtctl::yaml {

/// Returns the key at a dotted path, and adds it as a null if it is absent. Returns null if the key cannot be set.
Node* key_at(Node& root, std::string_view dotted_path);
void set_key(Node& root, std::string_view dotted_path, const Json& value);
void set_default_key(Node& root, std::string_view dotted_path, const Json& value);
void unset_key(Node& root, std::string_view dotted_path);

/// What a null does when it is laid over a key.
enum class Nulls { replace, remove };

/// Merges the mappings of `over` into those of `base`. Any other value replaces the value below it.
void lay_over(Node& base, const Node& over, Nulls nulls = Nulls::replace);

/// If `block` is a scalar, turns it into a mapping that has this scalar as its member `key`. `block` may be null.
void expand_shorthand(Node* block, std::string_view key);

}  // namespace srtctl::yaml
