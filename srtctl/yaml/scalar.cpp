#include "srtctl/yaml/scalar.hpp"

#include <charconv>
#include <cmath>

#include "srtctl/base/text.hpp"

namespace srtctl::yaml {
namespace {

constexpr std::string_view kDigits = "0123456789_";

bool starts_with_digit(std::string_view text) { return !text.empty() && text[0] >= '0' && text[0] <= '9'; }

bool made_of(std::string_view text, std::string_view characters) {
  return text.find_first_not_of(characters) == std::string_view::npos;
}

/// Removes a leading sign, and gives -1 or 1.
int take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative ? -1 : 1;
}

std::optional<std::int64_t> digits_value(std::string_view text, int base) {
  std::string digits(text);
  std::erase(digits, '_');
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc() || end != digits.data() + digits.size() || digits.starts_with('-')) return std::nullopt;
  return value;
}

/// Reads a base-60 number such as `190:20:30`, or a plain decimal.
std::optional<std::int64_t> sexagesimal_value(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return digits_value(text, 10);
  const std::string_view last = text.substr(colon + 1);
  const auto high = sexagesimal_value(text.substr(0, colon));
  const auto low = last.size() <= 2 && !contains(last, "_") ? digits_value(last, 10) : std::nullopt;
  if (!high || !low || *low > 59 || *high >= INT64_MAX / 60) return std::nullopt;
  return *high * 60 + *low;
}

constexpr std::size_t kLongestNumber = 400;

}  // namespace

std::optional<bool> plain_boolean(std::string_view text) {
  if (is_one_of(text, {"true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON"})) return true;
  if (is_one_of(text, {"false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF"})) return false;
  return std::nullopt;
}

std::optional<std::int64_t> plain_integer(std::string_view text) {
  const int sign = take_sign(text);
  if (!starts_with_digit(text) || text.size() > kLongestNumber) return std::nullopt;
  const auto value = text.starts_with("0x")   ? digits_value(text.substr(2), 16)
                     : text.starts_with("0b") ? digits_value(text.substr(2), 2)
                     : text.starts_with('0')  ? digits_value(text, 8)
                                              : sexagesimal_value(text);
  return value ? std::optional(sign * *value) : std::nullopt;
}

std::optional<double> plain_float(std::string_view text) {
  if (is_one_of(text, {".nan", ".NaN", ".NAN"})) return NAN;
  const bool starts_with_point = text.starts_with('.');
  const int sign = take_sign(text);
  if (is_one_of(text, {".inf", ".Inf", ".INF"})) return sign * HUGE_VAL;
  const std::size_t point = text.find('.');
  if (point == std::string_view::npos || text.size() > kLongestNumber) return std::nullopt;
  if (!starts_with_digit(text.substr(starts_with_point ? 1 : 0))) return std::nullopt;

  const std::size_t e = std::min(text.find_first_of("eE", point), text.size());
  const std::string_view exponent = text.substr(e);
  const bool signed_exponent = exponent.size() > 2 && (exponent[1] == '+' || exponent[1] == '-');
  if (!made_of(text.substr(point + 1, e - point - 1), kDigits) || !(exponent.empty() || signed_exponent)) {
    return std::nullopt;
  }
  std::string whole(text.substr(0, point));
  if (!made_of(whole, kDigits)) {
    const auto sixtieths = exponent.empty() ? sexagesimal_value(whole) : std::nullopt;
    if (!sixtieths) return std::nullopt;
    whole = std::to_string(*sixtieths);
  }
  const auto value = parse_number(replace_all("0" + whole + std::string(text.substr(point)), "_", ""));
  return value ? std::optional(sign * *value) : std::nullopt;
}

Kind kind_of_plain(std::string_view text) {
  constexpr std::size_t kLongestKeyword = 5;
  const bool may_be_number =
      starts_with_digit(text) || text.starts_with('-') || text.starts_with('+') || text.starts_with('.');
  if (!may_be_number && text.size() > kLongestKeyword) return Kind::text;
  if (is_one_of(text, {"", "~", "null", "Null", "NULL"})) return Kind::null;
  if (may_be_number) {
    if (plain_integer(text)) return Kind::integer;
    return plain_float(text) ? Kind::floating : Kind::text;
  }
  return plain_boolean(text).has_value() ? Kind::boolean : Kind::text;
}

std::string float_spelling(double value) {
  if (std::isnan(value)) return ".nan";
  if (std::isinf(value)) return value > 0 ? ".inf" : "-.inf";
  const std::string text = format_float(value);
  return contains(text, ".") ? text : replace_all(text, "e", ".0e");
}

bool has_old_spelling(const Node& node) {
  std::string_view text = node.text;
  if (node.kind == Kind::boolean) return text.size() <= 3;
  if (node.kind != Kind::integer && node.kind != Kind::floating) return false;
  take_sign(text);
  const bool octal = node.kind == Kind::integer && text.starts_with('0') && starts_with_digit(text.substr(1));
  return octal || text.find_first_of("_:") != std::string_view::npos;
}

std::string word_of(const Node& value) {
  if (value.is_text() || has_old_spelling(value)) return value.text;
  if (const auto truth = value.boolean()) return *truth ? "True" : "False";
  if (value.kind == Kind::floating) return format_float(*value.number());
  if (const auto whole = value.integer()) return std::to_string(*whole);
  return value.is_null() ? "None" : dump_json(to_json(value));
}

}  // namespace srtctl::yaml
