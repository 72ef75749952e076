#include "srtctl/changelog/text.hpp"

#include "srtctl/base/source.hpp"

namespace srtctl::changelog {
namespace {

/// The lines that are not blank, without the white space at their ends.
std::string without_spacing(std::string_view text) {
  std::string kept;
  for (const std::string_view line : split_lines(without_bom(text))) {
    if (!trim(line).empty()) kept.append(line.substr(0, line.find_last_not_of(" \t\r") + 1)).push_back('\n');
  }
  return kept;
}

}  // namespace

std::vector<std::size_t> entry_starts(std::string_view text) {
  std::vector<std::size_t> starts;
  for (std::size_t line = text.size() - without_bom(text).size(); line < text.size(); line = line_end(text, line) + 1) {
    if (text.substr(line).starts_with(kEntryStart)) starts.push_back(line);
  }
  return starts;
}

std::vector<std::string_view> blocks_of(std::string_view text) {
  const std::vector<std::size_t> starts = entry_starts(text);
  std::vector<std::string_view> blocks;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const std::string_view lines = text.substr(starts[i], i + 1 < starts.size() ? starts[i + 1] - starts[i] : SIZE_MAX);
    blocks.push_back(lines.substr(0, line_end(lines, lines.find_last_not_of(" \n")) + 1));
  }
  return blocks;
}

Result<Words> new_blocks(std::string_view base, std::string_view head) {
  const auto opening = [](std::string_view text) {
    const std::vector<std::size_t> starts = entry_starts(text);
    return without_spacing(text.substr(0, starts.empty() ? text.size() : starts.front()));
  };
  if (opening(base) != opening(head)) return fail("the text above the first entry has changed");
  const std::vector<std::string_view> old_blocks = blocks_of(base);
  Words added;
  std::size_t kept = 0;
  for (const std::string_view block : blocks_of(head)) {
    if (kept < old_blocks.size() && without_spacing(block) == without_spacing(old_blocks[kept])) {
      ++kept;
    } else {
      added.emplace_back(block);
    }
  }
  if (kept < old_blocks.size()) return fail("entry {} of the base has been changed, moved or removed", kept + 1);
  return added;
}

std::string_view separator_after(std::string_view text) { return text.empty() || text.ends_with("\n\n") ? "" : "\n"; }

std::string with_blocks(std::string text, const Words& blocks) {
  for (const std::string& block : blocks) {
    text += separator_after(text);
    text += block;
    if (!text.ends_with('\n')) text += '\n';
  }
  return text;
}

std::optional<std::string> with_link(std::string_view text, std::string_view block, const std::string& link) {
  const std::size_t found = block.find("\n" + std::string(kLinkStart));
  if (found == std::string_view::npos) return std::nullopt;
  const std::size_t line = block.data() - text.data() + found + 1;
  return std::string(text).replace(line, line_end(text, line) - line, std::string(kLinkStart) + " " + link);
}

}  // namespace srtctl::changelog
