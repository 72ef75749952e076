#include "srtctl/yaml/write.hpp"

#include "srtctl/yaml/comments.hpp"
#include "srtctl/yaml/scalar.hpp"

namespace srtctl::yaml {
namespace {

bool needs_no_quotes(std::string_view text) {
  const auto is_letter = [](char c) {
    return std::isalpha(static_cast<unsigned char>(c)) != 0 || c == '/' || c == '_';
  };
  const auto is_safe = [&](char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '.' || c == '-'; };
  return !text.empty() && is_letter(text[0]) && std::ranges::all_of(text, is_safe) && kind_of_plain(text) == Kind::text;
}

std::string quoted_if_needed(const std::string& text) {
  if (needs_no_quotes(text)) return text;
  if (contains(text, "\"") && printable(text) == text) return "'" + replace_all(text, "'", "''") + "'";
  return replace_all(dump_json(text), "\x7f", "\\x7f");  // JSON allows DEL unescaped, and YAML does not.
}

std::string scalar_text(const Node& node, bool in_brackets) {
  if (node.is_null()) return "null";
  if (!node.is_text()) return node.text;
  const std::string_view written = node.span.text();
  // Such a scalar is plain text before a closing bracket. At the end of a line, YAML would read it as syntax.
  const bool ends_in_an_indicator = is_one_of(written, {"-", "?"}) || written.ends_with(':');
  const bool is_as_written = node.plain
                                 ? written == node.text && !in_brackets && !ends_in_an_indicator
                                 : written.size() == node.text.size() + 2 && contains("\"'", written.substr(0, 1)) &&
                                       written.substr(1, node.text.size()) == node.text;
  return is_as_written && !contains(written, "\n") ? std::string(written) : quoted_if_needed(node.text);
}

std::string inline_text(const Node& node, bool in_brackets) {
  if (node.is_map()) return "{}";
  if (!node.is_list()) return scalar_text(node, in_brackets);
  Words items;
  for (const Node& item : node.children) items.push_back(inline_text(item, true));
  return "[" + join(items, ", ") + "]";
}

/// Whether `|` can hold the text without an indentation or keep indicator.
bool suits_literal_block(const Node& node) {
  const std::string& text = node.text;
  if (!node.is_text() || !contains(text, "\n") || std::isspace(static_cast<unsigned char>(text[0])) != 0) return false;
  return !text.ends_with("\n\n") && std::ranges::all_of(split(text, '\n'), [](std::string_view line) {
    return printable(line) == line && (line.empty() || !trim(line).empty());
  });
}

class BlockWriter {
 public:
  explicit BlockWriter(Comments comments) : comments_(std::move(comments)) {}

  std::string document(const Node& root) {
    lines(comments_.heading, 0);
    if (is_block(root)) {
      children(root, 0, false);
    } else {
      out_ += inline_text(root, true) + "\n";  // Quoted, so that a text cannot be read as `---`.
    }
    lines(comments_.ending, 0);
    return std::move(out_);
  }

 private:
  static bool is_block(const Node& node) { return !node.children.empty() && !is_written_inline(node); }

  template <class Lines>
  void lines(const Lines& texts, std::size_t indent) {
    for (const std::string_view text : texts) out_.append(text.empty() ? 0 : indent, ' ').append(text) += '\n';
  }

  /// With `after_dash`, the first child goes on the line of its parent's dash.
  void children(const Node& parent, std::size_t indent, bool after_dash) {
    for (const Node& child : parent.children) {
      const Comments::Attached comments = comments_.take(child);
      const bool dashed = std::exchange(after_dash, false);
      lines(comments.above, dashed ? indent - 2 : indent);
      if (parent.is_list() && child.is_map() && is_block(child)) {
        beside_dash_ = comments.beside;
        children(child, indent + 2, true);
        continue;
      }
      out_.append(dashed ? indent - 2 : indent, ' ').append(dashed ? "- " : "");
      out_ += parent.is_list() ? "-" : (child.key_kind == Kind::text ? quoted_if_needed(child.key) : child.key) + ":";
      value(child, indent + 2, comments.beside + std::exchange(beside_dash_, ""));
    }
  }

  void value(const Node& node, std::size_t indent, const std::string& comment) {
    const std::string line_ending = comment.empty() ? "\n" : "  " + comment + "\n";
    if (is_block(node)) {
      out_ += line_ending;
      children(node, indent, false);
    } else if (suits_literal_block(node)) {
      out_ += (node.text.ends_with('\n') ? " |" : " |-") + line_ending;
      lines(split_lines(node.text), indent);
    } else {
      out_ += " " + inline_text(node, false) + line_ending;
    }
  }

  Comments comments_;
  std::string beside_dash_;
  std::string out_;
};

}  // namespace

std::string write(const Node& tree) { return BlockWriter({}).document(tree); }

std::string write(const Node& tree, const Document& original) { return BlockWriter({original, tree}).document(tree); }

}  // namespace srtctl::yaml
