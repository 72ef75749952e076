#include "srtctl/yaml/comments.hpp"

#include "srtctl/yaml/extent.hpp"

namespace srtctl::yaml {
namespace {

/// Marks the bytes of keys and scalars, because a `#` there starts no comment. The header line of a block scalar is not
/// marked, because it can have a comment.
void mark_scalars(const Node& node, const Source& source, std::vector<bool>& inside) {
  if (node.key_span.source == &source) std::fill_n(inside.begin() + node.key_span.offset, node.key_span.length, true);
  if (node.is_scalar() && node.span.source == &source) {
    const std::size_t start = content_start(source.text, node.span.offset);
    std::fill(inside.begin() + start, inside.begin() + std::max<std::size_t>(start, node.span.end()), true);
  }
  for (const Node& child : node.children) mark_scalars(child, source, inside);
}

void collect_owners(const Node& node, const Source* source, std::map<std::size_t, Comments::Attached>& owners) {
  if (is_written_inline(node)) return;
  for (const Node& child : node.children) {
    if (child.place().source == source) owners[child.place().offset];
    collect_owners(child, source, owners);
  }
}

}  // namespace

bool is_written_inline(const Node& list) {
  if (!list.is_list() || (list.span && !list.span.text().starts_with('['))) return false;
  return std::ranges::all_of(list.children, [](const Node& item) {
    return item.is_list() ? is_written_inline(item) : !item.is_map() && !contains(item.text, "\n");
  });
}

Comments::Comments(const Document& original, const Node& tree) : source_(original.source.get()) {
  const std::string_view text = source_->text;
  std::vector<bool> inside(text.size() + 1);
  mark_scalars(original.root, *source_, inside);
  collect_owners(tree, source_, by_offset_);

  for (const std::string_view line : split_lines(without_bom(text))) {
    const std::size_t start = line.data() - text.data();
    std::size_t hash = line.find('#');
    const auto starts_comment = [&] { return !inside[start + hash] && (hash == 0 || std::isblank(line[hash - 1])); };
    while (hash != std::string_view::npos && !starts_comment()) hash = line.find('#', hash + 1);
    if (hash == std::string_view::npos && (inside[start] || !trim(line).empty())) continue;

    const std::string comment(hash == std::string_view::npos ? "" : trim(line.substr(hash)));
    const auto owner = by_offset_.lower_bound(start);
    if (start + line.size() < original.root.span.offset) {
      heading.push_back(comment);
    } else if (owner == by_offset_.end()) {
      ending.push_back(comment);
    } else if (!comment.empty() && owner->first < start + hash) {
      owner->second.beside = comment;
    } else if (Words& above = owner->second.above; !comment.empty() || above.empty() || !above.back().empty()) {
      above.push_back(comment);
    }
  }
  while (!ending.empty() && ending.back().empty()) ending.pop_back();
}

Comments::Attached Comments::take(const Node& node) {
  const auto found = node.place().source == source_ ? by_offset_.find(node.place().offset) : by_offset_.end();
  return found == by_offset_.end() ? Attached{} : std::exchange(found->second, {});
}

}  // namespace srtctl::yaml
