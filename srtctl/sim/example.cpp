#include "srtctl/sim/example.hpp"

#include "srtctl/base/regex.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::sim {
namespace {

/// Takes the first alternative everywhere, and repeats each part as few times as the pattern allows.
class ExampleWriter {
 public:
  explicit ExampleWriter(std::string_view pattern) : rest_(pattern) {}

  std::string alternatives() {
    std::string first = sequence();
    while (skip("|")) sequence();
    return first;
  }

 private:
  std::string sequence() {
    std::string text;
    while (!rest_.empty() && rest_[0] != '|' && rest_[0] != ')') {
      const std::string once = atom();
      for (std::int64_t count = least_repeats(); count > 0; --count) text += once;
    }
    return text;
  }

  std::string atom() {
    const std::string_view start = rest_;
    if (skip("^") || skip("$") || skip("\\b") || skip("(?i)")) return "";
    if (skip(".")) return " ";
    if (skip("(?:") || skip("(")) {
      std::string inner = alternatives();
      skip(")");
      return inner;
    }
    if (skip("[")) return first_match(start.substr(0, through(']').size() + 2));
    const bool is_escape = skip("\\");
    rest_.remove_prefix(std::min<std::size_t>(1, rest_.size()));
    return is_escape ? first_match(start.substr(0, 2)) : std::string(start.substr(0, 1));
  }

  std::int64_t least_repeats() {
    constexpr std::int64_t kMostRepeats = 100;
    std::int64_t least = 1;
    if (skip("*") || skip("?")) {
      least = 0;
    } else if (skip("{")) {
      least = std::min(parse_integer(split(through('}'), ',')[0]).value_or(0), kMostRepeats);
    } else if (!skip("+")) {
      return 1;
    }
    skip("?");
    return least;
  }

  /// Returns a character that `one_character` matches, which is a class or an escape.
  static std::string first_match(std::string_view one_character) {
    const auto regex = Regex::compile(one_character);
    for (int i = 0; regex && i < 95; ++i) {
      std::string candidate(1, static_cast<char>(' ' + (i + '1' - ' ') % 95));
      if (regex->found_in(candidate)) return candidate;
    }
    return "";
  }

  bool skip(std::string_view token) {
    const bool is_there = rest_.starts_with(token);
    if (is_there) rest_.remove_prefix(token.size());
    return is_there;
  }

  std::string_view through(char end) {
    const std::string_view before = rest_.substr(0, rest_.find(end));
    rest_.remove_prefix(std::min(before.size() + 1, rest_.size()));
    return before;
  }

  std::string_view rest_;
};

}  // namespace

std::optional<std::string> example_of(std::string_view pattern) {
  if (pattern.empty()) return "";
  const auto regex = Regex::compile(pattern);
  if (!regex) return std::nullopt;
  std::string example = ExampleWriter(pattern).alternatives();
  if (!regex->found_in(example)) return std::nullopt;
  return example;
}

}  // namespace srtctl::sim
