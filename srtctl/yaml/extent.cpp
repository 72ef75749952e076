#include "srtctl/yaml/extent.hpp"

#include "srtctl/base/source.hpp"

namespace srtctl::yaml {
namespace {

constexpr std::string_view kWhiteSpace = " \t\r\n";

std::optional<std::size_t> quoted_end(std::string_view text, std::size_t offset) {
  const char quote = text[offset];
  for (std::size_t i = offset + 1; i < text.size(); ++i) {
    const bool escapes_next = quote == '"' ? text[i] == '\\' : text.substr(i, 2) == "''";
    if (escapes_next) {
      ++i;
    } else if (text[i] == quote) {
      return i + 1;
    }
  }
  return std::nullopt;
}

/// Folding and indentation change only white space. So the scalar ends at its value's last character that is not white
/// space.
std::size_t folded_end(std::string_view text, std::size_t offset, std::string_view value) {
  for (const char c : value) {
    if (kWhiteSpace.find(c) != std::string_view::npos) continue;
    offset = std::min(text.find_first_not_of(kWhiteSpace, offset), text.size() - 1) + 1;
  }
  return offset;
}

}  // namespace

std::size_t skip_properties(std::string_view text, std::size_t offset) {
  while (offset < text.size() && (text[offset] == '&' || text[offset] == '!')) {
    offset = text.find_first_not_of(kWhiteSpace, text.find_first_of(kWhiteSpace, offset));
    while (offset < text.size() && text[offset] == '#') {
      offset = text.find_first_not_of(kWhiteSpace, line_end(text, offset));
    }
  }
  return std::min(offset, text.size());
}

std::size_t content_start(std::string_view text, std::size_t offset) {
  return offset < text.size() && (text[offset] == '|' || text[offset] == '>') ? line_end(text, offset) : offset;
}

std::optional<std::size_t> scalar_end(std::string_view text, std::size_t offset, std::string_view value) {
  if (offset == text.size()) return offset;
  if (text[offset] == '"' || text[offset] == '\'') return quoted_end(text, offset);
  const std::size_t start = content_start(text, offset);
  return start == offset && text.substr(start).starts_with(value) ? start + value.size()
                                                                  : folded_end(text, start, value);
}

}  // namespace srtctl::yaml
