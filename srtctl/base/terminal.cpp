#include "srtctl/base/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>

#include "srtctl/base/environment.hpp"

namespace srtctl {
namespace {

std::atomic<bool> lost_output = false;

}  // namespace

bool is_terminal(std::FILE* stream) { return ::isatty(::fileno(stream)) != 0; }

bool takes_escape_codes(std::FILE* stream) { return is_terminal(stream) && environment_variable("TERM") != "dumb"; }

bool uses_colour(std::FILE* stream) { return takes_escape_codes(stream) && environment_variable("NO_COLOR").empty(); }

std::string styled(std::string_view text, Style style, bool colour) {
  static constexpr std::string_view kCodes[] = {"1", "1;31", "1;33", "32", "36"};
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<int>(style)], text) : std::string(text);
}

void print(std::string_view text, std::FILE* stream) {
  const bool written = std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
  if (!written && stream == stdout && errno != EPIPE) lost_output = true;
}

bool output_was_lost() { return lost_output; }

std::string format_table(const Words& heading, const std::vector<Words>& rows) {
  std::vector<Words> lines{heading};
  append(lines, rows);
  std::vector<std::size_t> widths(heading.size());
  std::vector<bool> numeric(heading.size(), true);
  for (Words& line : lines) {
    line.resize(heading.size());
    for (std::size_t column = 0; column < line.size(); ++column) {
      const std::string& cell = line[column] = printable(line[column]);
      widths[column] = std::max(widths[column], count_characters(cell));
      if (&line != lines.data() && !cell.empty() && cell != "-" && !parse_number(cell)) numeric[column] = false;
    }
  }
  std::string out;
  for (const Words& line : lines) {
    std::string text;
    for (std::size_t column = 0; column < line.size(); ++column) {
      const std::string padding(widths[column] - count_characters(line[column]), ' ');
      text += (numeric[column] ? padding + line[column] : line[column] + padding) + "  ";
    }
    out.append(text, 0, text.find_last_not_of(' ') + 1).append("\n");
  }
  return out;
}

}  // namespace srtctl
