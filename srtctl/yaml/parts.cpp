#include "srtctl/yaml/parts.hpp"

#include <atomic>
#include <unordered_set>

#include "srtctl/base/parallel.hpp"
#include "srtctl/yaml/size.hpp"

namespace srtctl::yaml {
namespace {

constexpr std::size_t kPartBytes = std::size_t{24} * 1024;

/// Returns the offset of each part, and then the end of the text. A part starts at an unindented line that looks like a
/// key or a list item.
std::vector<std::size_t> part_bounds(std::string_view text) {
  std::vector<std::size_t> bounds{0};
  for (std::size_t end = line_end(text, kPartBytes); end + 1 < text.size();) {
    const std::string_view line = text.substr(end + 1);
    const bool starts_part = std::isalpha(static_cast<unsigned char>(line[0])) || line.starts_with("- ");
    if (starts_part) bounds.push_back(end + 1);
    end = line_end(text, end + 1 + (starts_part ? kPartBytes : 0));
  }
  bounds.push_back(text.size());
  return bounds;
}

/// Makes the spans of a part point into the whole text. Returns the number of values.
std::size_t move_spans(Node& node, const Source& whole, std::uint32_t start) {
  for (Span* span : {&node.span, &node.key_span}) {
    if (*span) *span = {&whole, span->offset + start, span->length};
  }

  std::size_t values = 1 + node.text.size() / kBytesPerValue;
  for (Node& child : node.children) values += move_spans(child, whole, start);
  return values;
}

/// Returns the number of values in the part. If the part has a finding, or is not an unindented block, the number is
/// above the limit. The caller then parses the file whole.
std::size_t parse_part(const Source& whole, std::size_t start, std::size_t end, Node& part) {
  Diagnostics findings;
  auto document = parse({"", whole.text.substr(start, end - start)}, findings);
  if (!document || !findings.items().empty()) return kMaxValues + 1;
  const Span span = document->root.span;
  if (span.text().find_first_of("{[") == 0 || locate(span).column != 1) return kMaxValues + 1;
  part = std::move(document->root);
  return move_spans(part, whole, static_cast<std::uint32_t>(start));
}

/// Returns nothing unless the parts form one collection.
std::optional<Node> joined_parts(std::vector<Node> parts) {
  Node root{.kind = parts.front().kind, .span = parts.front().span};
  if (!root.is_map() && !root.is_list()) return std::nullopt;
  std::unordered_set<std::string> keys;
  for (Node& part : parts) {
    if (part.kind != root.kind) return std::nullopt;
    root.span.length = part.span.end() - root.span.offset;
    for (Node& child : part.children) {
      if (root.is_map() && (!keys.insert(child.key).second || keys.size() > kMaxKeys)) return std::nullopt;
      root.children.push_back(std::move(child));
    }
  }
  return root;
}

}  // namespace

std::optional<Document> parse_in_parts(Source source, Diagnostics& diagnostics) {
  const std::vector<std::size_t> bounds = part_bounds(source.text);
  if (bounds.size() <= 2 || source.text.size() > kMaxBytes || contains(source.text, "\n...") ||
      contains(source.text, "\n<<"))
    return parse(std::move(source), diagnostics);

  const auto whole = std::make_shared<const Source>(std::move(source));
  std::vector<Node> parts(bounds.size() - 1);
  std::atomic<std::size_t> values = 0;
  parallel_for(parts.size(), [&](std::size_t i) {
    // Stop once the limit is reached. With aliases, each part could grow to the size limit of a whole file.
    if (values <= kMaxValues) values += parse_part(*whole, bounds[i], bounds[i + 1], parts[i]);
  });
  if (auto root = values <= kMaxValues ? joined_parts(std::move(parts)) : std::nullopt)
    return Document{whole, *std::move(root)};
  // Parse the file whole. This also covers a cut inside quotes, or between an anchor and its alias, because such a cut
  // is an error in its part.
  return parse(*whole, diagnostics);
}

}  // namespace srtctl::yaml
