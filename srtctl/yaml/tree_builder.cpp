#include "srtctl/yaml/tree_builder.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>
#include <span>
#include <sstream>

#include "srtctl/yaml/extent.hpp"
#include "srtctl/yaml/size.hpp"

namespace srtctl::yaml {
namespace {

constexpr std::size_t kUsualChildren = 4;

constexpr std::string_view kNoBreakSpace = "\u00a0";

bool is_merge_key(const Node& member) { return member.key == "<<" && member.key_span.length == 2; }

/// Builds the tree from yaml-cpp's events. Its first error stops the parser.
class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(const Source& source, Diagnostics& diagnostics)
      : source_(source), bom_(source.text.size() - without_bom(source.text).size()), diagnostics_(diagnostics) {}

  std::optional<Node> build() {
    std::istringstream stream(source_.text.substr(bom_));
    try {
      YAML::Parser parser(stream);
      // Do not loop over documents: after a stray comma, yaml-cpp finds new documents for ever.
      if (parser.HandleNextDocument(*this)) parser.HandleNextDocument(*this);
    } catch (const YAML::Exception& error) {
      if (!refused_) explain(error);
      return std::nullopt;
    }
    return std::move(root_);
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (!std::exchange(started_, true)) return;
    refuse(span_at(mark), "yaml-syntax", "this does not belong to the document above it",
           "check the indentation; a file holds one document");
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Span at = span_at(mark);
    const std::string_view rest = std::string_view(source_.text).substr(at.offset);
    at.length = rest.starts_with('~') ? 1 : to_lower(rest.substr(0, 4)) == "null" ? 4 : 0;
    if (open_.empty() || !open_.back().key)
      return finish({.plain = true, .text = at.length > 1 ? std::string(at.text()) : "null", .span = at}, anchor, 1);
    // yaml-cpp gives an empty value the position of whatever follows it, so the position is worked out from the key.
    const Open& parent = open_.back();
    const Span key = parent.key->span;
    const std::size_t next = source_.text.find_first_not_of(" \t", key.end());
    if (!parent.flow && (next == std::string::npos || source_.text[next] != ':')) {
      refuse(key, "yaml-syntax", "this key has no `:` after it", "write `key: value`, with a space after the colon");
    }
    finish({.plain = true, .span = key}, anchor, 1);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (anchor >= anchors_.size() || anchors_[anchor].weight == 0) {
      refuse(span_at(mark), "yaml-syntax", "this alias stands inside the value that it names");
    }
    const Anchored& target = anchors_[anchor];
    count(target.weight, span_at(mark));
    check_depth(depth_of(target.node), span_at(mark));
    attach(Node(target.node));
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Span span = span_at(mark);
    const auto end = scalar_end(source_.text, span.offset, value);
    if (!end) refuse(span, "yaml-syntax", "this quote is never closed");
    span.length = static_cast<std::uint32_t>(*end - span.offset);
    last_scalar_ = span;
    const bool has_escapes = span.text().starts_with('"') && contains(span.text(), "\\");
    if (has_escapes && (has(value, '\0') || !is_utf8(value)))
      refuse(span, "yaml-encoding", "an escape in this text gives no usable character");
    const std::size_t weight = 1 + value.size() / kBytesPerValue;
    const auto make = is_typed_by_spelling(tag, span) ? make_plain : make_text;
    finish(make(value, span), anchor, weight);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    start(Kind::list, mark, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    start(Kind::map, mark, anchor, style);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    Node node;
    YAML::anchor_t anchor = 0;
    bool flow = false;
    std::size_t values_before = 0;
    std::optional<Node> key;  // A key whose value has not come yet.
  };
  struct Anchored {
    Node node;
    std::size_t weight = 0;
  };

  Span span_at(const YAML::Mark& mark) const {
    const std::size_t offset = skip_properties(source_.text, bom_ + std::max(mark.pos, 0));
    return {&source_, static_cast<std::uint32_t>(offset), 0};
  }

  [[noreturn]] void refuse(Span span, std::string_view name, const std::string& message, std::string help = "") {
    diagnostics_.add(Severity::error, span, name, message).help(std::move(help));
    refused_ = true;
    throw YAML::ParserException(YAML::Mark::null_mark(), message);
  }

  /// The line of `span`, and the one above it.
  std::string_view lines_up_to(Span span) const {
    const std::string_view text = source_.text;
    const std::size_t start = line_start(text, std::max<std::size_t>(line_start(text, span.offset), 1) - 1);
    return text.substr(start, line_end(text, span.offset) - start);
  }

  void explain(const YAML::Exception& error) {
    const Span span = span_at(error.mark);
    Diagnostic& finding = diagnostics_.error(span, "yaml-syntax", "this is not valid YAML: {}", error.msg);
    const std::string_view last = last_scalar_.text();
    if ((last.starts_with('"') || last.starts_with('\'')) && contains(last, "\n")) {
      finding.also(last_scalar_, "this quote is not closed on its line");
    } else if (contains(lines_up_to(span), kNoBreakSpace)) {
      finding.help("there is a no-break space here or just above; replace it by a plain one");
    } else if (finding.where.line_text.starts_with("```")) {
      finding.help("remove the Markdown fence");
    } else if (contains(finding.where.line_text, "\t")) {
      finding.help("indent with spaces, not tabs");
    } else {
      finding.help("check the indentation and brackets here and just above; quote a value that contains `: `");
    }
  }

  bool is_typed_by_spelling(const std::string& tag, Span span) {
    if (tag.size() == 1) return tag[0] == '?';
    const std::string name = replace_all(tag, "tag:yaml.org,2002:", "");
    if (!is_one_of(name, {"str", "int", "float", "bool", "null"})) {
      refuse(span, "yaml-syntax", fmt::format("the tag `{}` is not known", name), "quote a value that starts with `!`");
    }
    return name != "str";
  }

  void count(std::size_t weight, Span span) {
    values_ += weight;
    if (values_ <= kMaxValues) return;
    refuse(span, "input-too-large", fmt::format("with its aliases the document has more than {} values", kMaxValues));
  }

  void check_depth(std::size_t added, Span span) {
    if (open_.size() + added <= kMaxDepth) return;
    refuse(span, "input-too-large", fmt::format("values are nested more than {} deep", kMaxDepth));
  }

  void start(Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
    const Span span = span_at(mark);
    check_depth(1, span);
    open_.push_back({{.kind = kind, .span = span}, anchor, style == YAML::EmitterStyle::Flow, values_});
    open_.back().node.children.reserve(kUsualChildren);
    count(1, span);
  }

  void close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    Node& node = closed.node;
    node.span.length = std::max(last_scalar_.end(), node.span.offset) - node.span.offset;
    if (node.is_map() && std::ranges::any_of(node.children, is_merge_key)) apply_merges(node);
    remember(node, closed.anchor, values_ - closed.values_before);
    attach(std::move(node));
  }

  void finish(Node&& node, YAML::anchor_t anchor, std::size_t weight) {
    count(weight, node.span);
    remember(node, anchor, weight);
    attach(std::move(node));
  }

  void remember(const Node& node, YAML::anchor_t anchor, std::size_t weight) {
    if (anchor == YAML::NullAnchor) return;
    remembered_ += weight;
    if (remembered_ > kMaxValues) count(remembered_, node.span);
    if (anchors_.size() <= anchor) anchors_.resize(anchor + 1);
    anchors_[anchor] = {node, weight};
  }

  void attach(Node&& node) {
    if (open_.empty()) {
      root_ = std::move(node);
      return;
    }
    Open& parent = open_.back();
    if (parent.node.is_list()) {
      parent.node.children.push_back(std::move(node));
    } else if (parent.key) {
      node.key = std::move(parent.key->text);
      node.key_kind = parent.key->kind;
      node.key_span = parent.key->span;
      parent.key.reset();
      add_member(parent.node, std::move(node));
    } else if (node.is_list() || node.is_map()) {
      refuse(node.span, "yaml-syntax", "a key must be a single value", "quote a value that starts with `{` or `[`");
    } else if (node.span.text().starts_with(kNoBreakSpace)) {
      refuse(node.span, "yaml-syntax", "this line is indented with no-break spaces", "replace them by plain ones");
    } else {
      if (node.is_null() && node.text.empty()) node.text = "null";  // An alias of an empty value.
      parent.key = std::move(node);
    }
  }

  void add_member(Node& map, Node&& member) {
    Node* earlier = is_merge_key(member) ? nullptr : map.find(member.key);
    if (!earlier) {
      map.children.push_back(std::move(member));
      return check_size(map);
    }
    const bool differs = !same_value(*earlier, member);
    diagnostics_
        .warning(member.key_span, "duplicate-key", "`{}` is given twice, {}", member.key,
                 differs ? "and only this value counts" : "with the same value")
        .also(earlier->key_span, "it is first given here")
        .help("remove one of the two");
    *earlier = std::move(member);
  }

  void check_size(const Node& map) {
    if (map.children.size() <= kMaxKeys) return;
    refuse(map.span, "input-too-large", fmt::format("this mapping has more than {} keys", kMaxKeys));
  }

  /// Applies `<<` merges. Merged keys come first in the result. The map's own values win over merged values, and in a
  /// list of merged maps the earlier map wins.
  void apply_merges(Node& map) {
    std::vector<Node> members = std::exchange(map.children, {});
    const auto lay_over = [&](Node& member) {
      const std::string key = member.key;
      map.set(key, std::move(member));
      check_size(map);
    };
    for (Node& member : members) {
      if (!is_merge_key(member)) continue;
      const std::span<Node> sources = member.is_list() ? std::span(member.children) : std::span(&member, 1);
      for (auto source = sources.rbegin(); source != sources.rend(); ++source) {
        if (!source->is_map()) refuse(member.key_span, "yaml-syntax", "`<<` takes a mapping or a list of mappings");
        std::ranges::for_each(source->children, lay_over);
      }
    }
    for (Node& member : members) {
      if (!is_merge_key(member)) lay_over(member);
    }
  }

  const Source& source_;
  const std::size_t bom_;
  Diagnostics& diagnostics_;
  Node root_;
  std::vector<Open> open_;
  std::vector<Anchored> anchors_;
  Span last_scalar_;
  std::size_t values_ = 0;
  std::size_t remembered_ = 0;  // The size of all anchored values. Nested anchors each hold a copy.
  bool started_ = false;
  bool refused_ = false;
};

}  // namespace

std::optional<Node> build_tree(const Source& source, Diagnostics& diagnostics) {
  return TreeBuilder(source, diagnostics).build();
}

}  // namespace srtctl::yaml
