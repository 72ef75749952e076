#include "srtctl/base/source.hpp"

#include "srtctl/base/secrets.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl {
namespace {

std::string with_credentials_masked(std::string_view line) {
  std::string masked(line);
  for (const std::string_view value : find_secrets(line, ValueEnd::line))
    masked.replace(value.data() - line.data(), value.size(), value.size(), '*');
  return masked;
}

std::string_view skip_characters(std::string_view text, int count) {
  for (; count > 0 && !text.empty(); --count) text.remove_prefix(std::max<std::size_t>(1, utf8_sequence_length(text)));
  return text;
}

/// Only an excerpt is kept, because a whole file may be one line with a thousand findings on it.
std::string excerpt_around(std::string_view line, std::size_t offset) {
  constexpr std::size_t kLongestCredential = 4096;  // Including its name.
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
