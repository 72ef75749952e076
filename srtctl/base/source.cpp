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
          .line_text = with_credentials_masked(without_bom(line))};
}

}  // namespace srtctl
