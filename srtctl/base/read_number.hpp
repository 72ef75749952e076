#pragma once

#include <charconv>
#include <string_view>

namespace srtctl {

/// Parses `text`, and returns whether all of it was a decimal number. This form is for hot loops. Elsewhere,
/// parse_integer and parse_number are easier to read.
template <class Number>
bool read_number(std::string_view text, Number& value) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size();
}

}  // namespace srtctl
