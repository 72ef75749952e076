#include "srtctl/base/shell.hpp"

namespace srtctl {

std::string shell_quote(std::string_view word) {
  const auto is_plain = [](char c) { return is_name_character(c) || contains("@%+=:,./-", {&c, 1}); };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  return "'" + replace_all(word, "'", R"('\'')") + "'";
}

std::string shell_join(const Words& words) { return join(mapped(words, shell_quote), " "); }

Result<Words> shell_split(std::string_view line) {
  Words words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
      in_word = false;
      continue;
    }
    if (quote != '\'' && line.substr(i).starts_with("\\\n")) {
      ++i;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    const bool escapes =
        c == '\\' && i + 1 < line.size() && (quote == 0 || (quote == '"' && contains("\"\\$`", line.substr(i + 1, 1))));
    if (escapes) {
      words.back() += line[++i];
    } else if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else if (quote != 0 && c == quote) {
      quote = 0;
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) return fail("the quote {} is never closed", quote);
  return words;
}

bool is_variable_name(std::string_view name) {
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 &&
         std::ranges::all_of(name, is_name_character);
}

}  // namespace srtctl
