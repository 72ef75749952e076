#include "srtctl/base/text.hpp"

#include <fmt/format.h>

#include <boost/locale/utf.hpp>
#include <numeric>

#include "srtctl/base/read_number.hpp"

namespace srtctl {
namespace {

constexpr std::string_view kBlanks = " \t\r\n\f\v";

template <class Number>
std::optional<Number> parse_whole(std::string_view text) {
  Number value{};
  return read_number(text, value) ? std::optional(value) : std::nullopt;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter != b[j] ? 1 : 0);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, diagonal + 1});
    }
  }
  return row.back();
}

}  // namespace

bool contains_any(std::string_view text, Literals parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

bool starts_with_any(std::string_view text, Literals prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

bool ends_with_any(std::string_view text, Literals endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) { return text.ends_with(ending); });
}

bool is_alphanumeric_or(std::string_view text, std::string_view others) {
  return std::ranges::all_of(text,
                             [&](char c) { return std::isalnum(static_cast<unsigned char>(c)) || has(others, c); });
}

bool has_word(std::string_view words, std::string_view word) {
  for (std::size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
    if ((at == 0 || words[at - 1] == ' ') && words.substr(at, words.find(' ', at) - at) == word) return true;
  }
  return false;
}

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlanks) - first + 1);
}

std::string_view without_bom(std::string_view text) { return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text; }

std::string with_plain_lines(std::string_view text) {
  return replace_all(replace_all(without_bom(text), "\r\n", "\n"), "\r", "\n");
}

std::string to_lower(std::string_view text) {
  std::string out(text);
  for (char& c : out) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return out;
}

std::string to_upper(std::string_view text) {
  std::string out(text);
  for (char& c : out) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return out;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string out;
  for (std::size_t at = 0; !from.empty() && (at = text.find(from)) != std::string_view::npos;) {
    out.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return out.append(text);
}

std::string join(const Words& words, std::string_view separator) {
  std::size_t size = 0;
  for (const std::string& word : words) size += word.size() + separator.size();
  std::string out;
  out.reserve(size);
  for (const std::string& word : words) out.append(&word == words.data() ? "" : separator).append(word);
  return out;
}

std::string first_few(const Words& words, std::size_t most) {
  if (words.size() <= most) return join(words, ", ");
  return fmt::format("{} and {} more", join({words.begin(), words.begin() + most}, ", "), words.size() - most);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t at = 0; (at = text.find(separator)) != std::string_view::npos; text.remove_prefix(at + 1)) {
    pieces.push_back(text.substr(0, at));
  }
  pieces.push_back(text);
  return pieces;
}

std::vector<std::string_view> split_blanks(std::string_view text) {
  std::vector<std::string_view> pieces;
  while (!(text = trim(text)).empty()) {
    pieces.push_back(text.substr(0, text.find_first_of(kBlanks)));
    text.remove_prefix(pieces.back().size());
  }
  return pieces;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines = split(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  for (std::string_view& line : lines) {
    if (line.ends_with('\r')) line.remove_suffix(1);
  }
  return lines;
}

std::optional<std::int64_t> parse_integer(std::string_view text) { return parse_whole<std::int64_t>(text); }
std::optional<double> parse_number(std::string_view text) { return parse_whole<double>(text); }

std::string format_float(double value) {
  std::string text = fmt::format("{}", value);
  if (text.find_first_not_of("-0123456789") == std::string::npos) text += ".0";
  return text;
}

std::optional<std::string> closest_match(std::string_view word, const std::vector<std::string_view>& candidates) {
  const auto folded = [](std::string_view text) { return replace_all(to_lower(text), "-", "_"); };
  const std::string wanted = folded(word.substr(0, 256));
  std::size_t best_distance = std::max<std::size_t>(wanted.size() / 3, wanted.size() > 3 ? 2 : 1) + 1;
  std::optional<std::string> best;
  for (const std::string_view candidate : candidates) {
    if (const std::size_t distance = edit_distance(wanted, folded(candidate)); distance < best_distance) {
      best_distance = distance;
      best = candidate;
    }
  }
  return best;
}

std::size_t utf8_sequence_length(std::string_view text) {
  namespace utf = boost::locale::utf;
  const char* at = text.data();
  const utf::code_point decoded = utf::utf_traits<char>::decode(at, text.data() + text.size());
  return decoded == utf::illegal || decoded == utf::incomplete ? 0 : at - text.data();
}

bool is_utf8(std::string_view text) {
  while (const std::size_t length = text.empty() ? 0 : utf8_sequence_length(text)) text.remove_prefix(length);
  return text.empty();
}

std::size_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string printable(std::string_view text) {
  std::string out;
  while (true) {
    const auto odd = std::ranges::find_if(text, [](char c) { return c < ' ' || c > '~'; });
    out.append(text.begin(), odd);
    if (odd == text.end()) return out;
    text = {odd, text.end()};
    std::size_t length = utf8_sequence_length(text);
    const auto first = static_cast<unsigned char>(text[0]);
    if (text.starts_with("\x1b[")) {
      length = std::min(text.find_first_not_of("0123456789;?", 2), text.size() - 1) + 1;
    } else if (length == 0) {
      out += "\uFFFD";
      length = 1;
    } else if (first < 0x20 || first == 0x7F || (first == 0xC2 && static_cast<unsigned char>(text[1]) < 0xA0)) {
      out += ' ';
    } else {
      out += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
}

}  // namespace srtctl
