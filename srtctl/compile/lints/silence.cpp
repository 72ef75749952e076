#include "srtctl/compile/lints/lints.hpp"

namespace srtctl::compile {
namespace {

constexpr std::string_view kAllowMarker = "srtctl: allow ";

bool line_allows(std::string_view line, std::string_view name) {
  const std::size_t marker = line.find(kAllowMarker, line.find('#'));
  if (marker == std::string_view::npos) return false;
  const std::string names = replace_all(line.substr(marker + kAllowMarker.size()), ",", " ");
  return has(split_blanks(names), name);
}

bool is_comment_or_blank(std::string_view line) {
  return trim(line).empty() || trim(line).starts_with('#') || line == "---";
}

}  // namespace

void drop_silenced(Diagnostics& findings, const Source& source, bool warnings_only) {
  if (findings.items().empty() || !contains(source.text, kAllowMarker)) return;
  const std::vector<std::string_view> lines = split_lines(without_bom(source.text));
  const std::span heading(lines.begin(), std::ranges::find_if_not(lines, is_comment_or_blank));
  std::erase_if(findings.items(), [&](const Diagnostic& finding) {
    const auto allows = [&](std::string_view line) { return line_allows(line, finding.name); };
    const auto allowed_at = [&](const Location& place) {
      if (place.file != source.name || place.line < 1 || place.line > std::ssize(lines)) return false;
      const std::string_view above = place.line > 1 ? lines[place.line - 2] : "";
      return allows(lines[place.line - 1]) || (is_comment_or_blank(above) && allows(above));
    };
    if (warnings_only && finding.severity == Severity::error) return false;
    return std::ranges::any_of(heading, allows) || allowed_at(finding.where) ||
           (finding.other && allowed_at(*finding.other));
  });
}

}  // namespace srtctl::compile
