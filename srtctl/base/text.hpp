#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "srtctl/base/lists.hpp"

namespace srtctl {

using Words = std::vector<std::string>;

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// Texts that are written out in the source, in a call or as a constant.
using Literals = std::initializer_list<std::string_view>;

inline bool is_one_of(std::string_view text, Literals choices) { return has(choices, text); }
bool contains_any(std::string_view text, Literals parts);
bool starts_with_any(std::string_view text, Literals prefixes);
bool ends_with_any(std::string_view text, Literals endings);

/// Whether `c` is an ASCII letter, a digit or an underscore.
inline bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

/// Whether each character of `text` is an ASCII letter, a digit or one of `others`.
bool is_alphanumeric_or(std::string_view text, std::string_view others);
/// Whether `word` is one of `words`, which are separated by single spaces.
bool has_word(std::string_view words, std::string_view word);

std::string_view trim(std::string_view text);
std::string_view without_bom(std::string_view text);
/// Text as editors save it, without its byte order mark and with `\n` for every kind of line end.
std::string with_plain_lines(std::string_view text);
std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::string join(const Words& words, std::string_view separator);
/// Names at most `most` of the words, and counts the others: "a, b and 3 more".
std::string first_few(const Words& words, std::size_t most);

template <class Numbers>
std::string join_numbers(const Numbers& numbers, std::string_view separator = ",") {
  std::string text;
  for (const auto number : numbers) text.append(text.empty() ? "" : separator).append(std::to_string(number));
  return text;
}

/// Every piece between separators, empty ones too.
std::vector<std::string_view> split(std::string_view text, char separator);
/// The pieces between runs of white space.
std::vector<std::string_view> split_blanks(std::string_view text);
/// Lines without their LF or CRLF. A final newline starts no further line.
std::vector<std::string_view> split_lines(std::string_view text);

/// The whole text as a decimal number, or nothing.
std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<double> parse_number(std::string_view text);

/// The shortest text that reads back exactly, spelled as Python does: `0.8`, `1.0`, `1e-05`.
std::string format_float(double value);

/// "1 node", "2 nodes".
std::string count_of(std::integral auto count, std::string_view noun) {
  return (std::to_string(count) + " ").append(noun).append(count == 1 ? "" : "s");
}

/// The candidate that `word` is probably a misspelling of.
std::optional<std::string> closest_match(std::string_view word, const std::vector<std::string_view>& candidates);

/// The length of the well-formed UTF-8 sequence that starts `text`, or 0.
std::size_t utf8_sequence_length(std::string_view text);
bool is_utf8(std::string_view text);
std::size_t count_characters(std::string_view text);

/// Text from a log or a user, made safe for one line of a terminal: no colour codes, control characters or bad bytes.
std::string printable(std::string_view text);

}  // namespace srtctl
