#pragma once

#include <charconv>
#include <string_view>

namespace srtctl {

/// Whether the whole text is a decimal number. For hot loops; elsewhere, parse_integer and parse_number read better.
template <class Number>
bool read_number(std::string_view text, Number& value) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size();
}

}  // namespace srtctl
