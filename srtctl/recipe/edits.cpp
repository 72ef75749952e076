#include "srtctl/recipe/edits.hpp"

#include "srtctl/recipe/variants.hpp"
#include "srtctl/yaml/editing.hpp"
#include "srtctl/yaml/parse.hpp"
#include "srtctl/yaml/size.hpp"

namespace srtctl::recipe {
namespace {

Span part_of(const Source& source, std::size_t start, std::size_t end) {
  return {&source, static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(end - start)};
}

/// Parses the key path in the first `length` bytes of the argument.
Result<std::vector<Edit::Segment>> parse_path(const Source& argument, std::size_t length) {
  const std::string_view text = std::string_view(argument.text).substr(0, length);
  const auto malformed = [&] {
    return fail("{} cannot read the key `{}`", argument.name, printable(text))
        .help("write it as `a.b`, `a.list[0]` or `a.\"key.with.dots\"`")
        .as_usage();
  };
  std::vector<Edit::Segment> path;
  for (std::size_t at = 0;; ++at) {
    const bool quoted = at < length && (text[at] == '"' || text[at] == '\'');
    const std::size_t start = at + (quoted ? 1 : 0);
    const std::size_t end = quoted ? text.find(text[at], start) : std::min(text.find_first_of(".[", at), length);
    if (end == std::string_view::npos || end == start) return malformed();
    path.push_back({std::string(trim(text.substr(start, end - start))), part_of(argument, start, end)});
    for (at = end + (quoted ? 1 : 0); at < length && text[at] == '[';) {
      const std::size_t close = text.find(']', at);
      const auto index = parse_integer(text.substr(at + 1, close - at - 1));
      if (close == std::string_view::npos || !index || *index < 0) return malformed();
      path.push_back({static_cast<std::size_t>(*index), part_of(argument, at, close + 1)});
      at = close + 1;
    }
    if (at == length) return path;
    if (text[at] != '.') return malformed();
  }
}

void move_to(yaml::Node& node, Span span) {
  node.span = span;
  node.key_span = {};
  for (yaml::Node& child : node.children) move_to(child, span);
}

yaml::Node parse_value(Span written) {
  Diagnostics ignored;
  auto document = yaml::parse({"", std::string(written.text())}, ignored);
  const bool is_nothing = document && document->root.is_null() && document->root.text.empty();
  if (!document || document->root.is_map() || is_nothing) return yaml::make_text(std::string(written.text()), written);
  move_to(document->root, written);
  return std::move(document->root);
}

yaml::Node* child_at(yaml::Node& parent, const Edit::Segment& segment) {
  if (const auto* key = std::get_if<std::string>(&segment.name)) return parent.find(*key);
  const std::size_t index = std::get<std::size_t>(segment.name);
  return parent.is_list() && index < parent.children.size() ? &parent.children[index] : nullptr;
}

/// The node that the first `count` segments lead to.
yaml::Node* follow(yaml::Node& root, const Edit& edit, std::size_t count) {
  yaml::Node* node = &root;
  for (std::size_t i = 0; node && i < count; ++i) node = child_at(*node, edit.path[i]);
  return node;
}

/// Returns false if there is no such key.
bool unset_in(yaml::Node& root, const Edit& edit) {
  yaml::Node* parent = follow(root, edit, edit.path.size() - 1);
  const yaml::Node* child = parent ? child_at(*parent, edit.path.back()) : nullptr;
  if (child) parent->children.erase(parent->children.begin() + (child - parent->children.data()));
  return child != nullptr;
}

void set_in(yaml::Node& root, const Edit& edit, yaml::Node value, Diagnostics& diagnostics) {
  yaml::Node* node = &root;
  for (const Edit::Segment& segment : edit.path) {
    // `engine: vllm` is short for a block that has only `type`.
    if (node->key == "engine") expand_shorthand(node, "type");
    yaml::Node* child = child_at(*node, segment);
    const auto* key = std::get_if<std::string>(&segment.name);
    if (!child && key && (node->is_map() || node->is_null())) child = &node->set(*key, {.key_span = segment.span});
    if (!child) {
      const std::string found =
          node->is_list() ? "a list of " + count_of(std::ssize(node->children), "item") : describe(*node);
      diagnostics.error(segment.span, "bad-edit", "there is no `{}` to set in {}", segment.span.text(), found)
          .also(node->place(), "the path leads here");
      return;
    }
    node = child;
  }
  node->assign(std::move(value));
}

/// A variant's list replaces the whole list of `base`. So a list item is set only in the variants that have the list
/// themselves.
void set_in_variant(yaml::Node& variant, const Edit& edit, Diagnostics& diagnostics) {
  const auto index =
      std::ranges::find_if(edit.path, [](const Edit::Segment& segment) { return segment.name.index() == 1; });
  if (index == edit.path.end()) {
    return set_in(variant, edit, is_zip_key(variant.key) ? yaml::make_list({*edit.value}) : *edit.value, diagnostics);
  }
  const yaml::Node* list = follow(variant, edit, index - edit.path.begin());
  if (!list || list->is_null()) return;
  if (!is_zip_key(variant.key)) return set_in(variant, edit, *edit.value, diagnostics);
  for (std::size_t element = 0; element < list->children.size(); ++element) {
    Edit within = edit;
    within.path.insert(within.path.begin() + (index - edit.path.begin()), {element, index->span});
    set_in(variant, within, *edit.value, diagnostics);
  }
}

/// Returns the parts that an edit applies to: the whole file, or else `base` and every variant.
std::vector<yaml::Node*> edited_parts(yaml::Node& root) {
  if (!root.find("base")) return {&root};
  std::vector<yaml::Node*> parts;
  for (yaml::Node& part : root.children) {
    if (part.key == "base" || is_variant_key(part.key)) parts.push_back(&part);
  }
  return parts;
}

void apply_set(yaml::Node& root, const Edit& edit, Diagnostics& diagnostics) {
  for (yaml::Node* part : edited_parts(root)) {
    is_variant_key(part->key) ? set_in_variant(*part, edit, diagnostics)
                              : set_in(*part, edit, *edit.value, diagnostics);
  }
}

void apply_unset(yaml::Node& root, const Edit& edit, Diagnostics& diagnostics) {
  bool found = false;
  for (yaml::Node* part : edited_parts(root)) found = unset_in(*part, edit) || found;
  if (!found)
    diagnostics.warning(edit.path.back().span, "bad-edit", "the recipe has no `{}` to unset", edit.argument->text);
}

}  // namespace

Result<Edit> parse_set(const std::string& argument) {
  const std::size_t equals = argument.find('=');
  if (equals == std::string::npos) return fail("--set takes KEY=VALUE, not `{}`", printable(argument)).as_usage();
  const auto source = std::make_shared<const Source>(Source{"--set", argument});
  const auto path = TRY(parse_path(*source, equals));
  Edit edit{source, path, parse_value(part_of(*source, equals + 1, argument.size()))};
  constexpr std::size_t kLevelsOfAZipGroup = 2;
  if (kLevelsOfAZipGroup + edit.path.size() + depth_of(*edit.value) > yaml::kMaxDepth) {
    return fail("--set would nest values more than {} deep", yaml::kMaxDepth).as_usage();
  }
  return edit;
}

Result<Edit> parse_unset(const std::string& argument) {
  if (contains(argument, "=")) return fail("--unset takes only a KEY, not `{}`", printable(argument)).as_usage();
  const auto source = std::make_shared<const Source>(Source{"--unset", argument});
  const auto path = TRY(parse_path(*source, argument.size()));
  return Edit{source, path};
}

void apply_edits(yaml::Node& root, const std::vector<Edit>& edits, Diagnostics& diagnostics) {
  for (const Edit& edit : edits) {
    if (edit.value) apply_set(root, edit, diagnostics);
  }
  for (const Edit& edit : edits) {
    if (!edit.value) apply_unset(root, edit, diagnostics);
  }
}

}  // namespace srtctl::recipe
