#include "srtctl/base/source.hpp"

#include "srtctl/base/secrets.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl {
namespace {

/// Overwrites the value of each `name: value` and `name=value` that is a credential.
std::string with_credentials_masked(std::string_view line) {
  constexpr std::string_view kDelimiters = " \t\"'{},";
  std::string masked(line);
  for (std::size_t sign = 0; (sign = line.find_first_of(":=", sign + 1)) != std::string_view::npos;) {
    const std::size_t name_end = line.find_last_not_of(kDelimiters, sign - 1) + 1;
    const std::size_t start = line.find_first_not_of(kDelimiters, sign + 1);
    if (name_end == 0 || start == std::string_view::npos) continue;
    const std::size_t name_start = line.find_last_of(" \t\"'{,.", name_end - 1) + 1;
    const std::string_view value = line.substr(start, line.find_first_of(kDelimiters, start) - start);
    if (is_secret(line.substr(name_start, name_end - name_start), value)) {
      masked.replace(start, value.size(), value.size(), '*');
    }
  }
  return masked;
}

std::string_view skip_characters(std::string_view text, int count) {
  for (; count > 0 && !text.empty(); --count) text.remove_prefix(std::max<std::size_t>(1, utf8_sequence_length(text)));
  return text;
}

/// A whole file may be one line, with a thousand findings on it.
std::string excerpt_around(std::string_view line, std::size_t offset) {
  constexpr std::size_t kLongestCredential = 4096;  // With its name.
  const std::size_t start = offset - std::min(offset, kLongestCredential);
  const std::string masked = with_credentials_masked(line.substr(start, offset - start + kLongestCredential));
  const std::string_view before = std::string_view(masked).substr(0, offset - start);
  const std::size_t hidden =
      before.size() - skip_characters(before, static_cast<int>(count_characters(before)) - kExcerptLead).size();
  const std::string_view shown = std::string_view(masked).substr(hidden);
  return std::string(shown.substr(0, shown.size() - skip_characters(shown, kExcerptLength).size()));
}

}  // namespace

std::string_view Span::text() const { return source ? std::string_view(source->text).substr(offset, length) : ""; }

std::size_t line_start(std::string_view text, std::size_t offset) { return text.substr(0, offset).rfind('\n') + 1; }

std::size_t line_end(std::string_view text, std::size_t offset) {
  return std::min(text.find('\n', offset), text.size());
}

Location locate(Span span) {
  if (!span) return {};
  const std::string_view text = span.source->text;
  const std::size_t offset = std::min<std::size_t>(span.offset, text.size());
  const std::size_t start = line_start(text, offset);
  std::string_view line = text.substr(start, line_end(text, offset) - start);
  if (line.ends_with('\r')) line.remove_suffix(1);
  const std::string_view before = line.substr(0, offset - start);
  return {.file = span.source->name,
          .line = static_cast<int>(std::count(text.begin(), text.begin() + start, '\n')) + 1,
          .column = static_cast<int>(count_characters(without_bom(before))) + 1,
          .width = std::max(1, static_cast<int>(count_characters(line.substr(before.size(), span.length)))),
          .line_text = excerpt_around(without_bom(line), without_bom(before).size())};
}

}  // namespace srtctl
