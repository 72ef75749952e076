#include "srtctl/base/secrets.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "srtctl/base/json.hpp"

namespace srtctl {
namespace {

constexpr std::size_t kShortestSecret = 6;
constexpr std::string_view kMaskedSecret = "REDACTED";

bool is_in_a_key_or_flag(char c) { return is_name_character(c) || c == '-'; }

/// Ignores case, and takes a dash for an underscore. An ending such as `_token` also matches the whole name `token`.
bool ends_loosely_with_any(std::string_view name, Literals endings) {
  const auto fold = [](char c) { return c == '-' ? '_' : c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; };
  return std::ranges::any_of(endings, [&](std::string_view ending) {
    if (ending.size() == name.size() + 1 && ending.starts_with('_')) ending.remove_prefix(1);
    return ending.size() <= name.size() &&
           std::ranges::equal(name.substr(name.size() - ending.size()), ending, {}, fold);
  });
}

/// `$NAME`, `${NAME}` or `$(command)`.
bool is_shell_reference(std::string_view value) {
  if (!value.starts_with('$')) return false;
  return value.starts_with("${") || value.starts_with("$(") ||
         std::ranges::all_of(value.substr(1), is_in_a_key_or_flag);
}

/// `text` starts after an opening quote. A backslash or a second quote escapes a quote.
std::string_view up_to_closing_quote(std::string_view text, char quote) {
  std::size_t at = 0;
  for (; at < text.size() && text[at] != '\n'; ++at) {
    const bool is_doubled = text[at] == quote && at + 1 < text.size() && text[at + 1] == quote;
    if (is_doubled || (quote == '"' && text[at] == '\\')) {
      ++at;
    } else if (text[at] == quote) {
      break;
    }
  }
  return text.substr(0, at);
}

/// `rest` is the text after a name. Returns the value that `rest` gives to that name.
std::string_view value_given_in(std::string_view rest, bool is_flag, ValueEnd end) {
  const std::size_t start = rest.find_first_not_of("\"' \t:=");
  if (start == std::string_view::npos || start == 0) return {};
  if (!is_flag && rest.substr(0, start).find_first_of(":=") == std::string_view::npos) return {};
  const char opener = rest[start - 1];
  rest.remove_prefix(start);
  if (opener == '"' || opener == '\'') return up_to_closing_quote(rest, opener);
  if (end == ValueEnd::blank && (rest.starts_with("Bearer ") || rest.starts_with("Basic ")))
    rest.remove_prefix(rest.find(' ') + 1);
  return rest.substr(0, rest.find_first_of(end == ValueEnd::line ? "\r\n" : " \t\r\n,;&}\"'"));
}

/// `rest` is the text after a `://`. A long user name without a password is taken for a token.
std::string_view password_of_url(std::string_view rest) {
  constexpr std::size_t kShortestToken = 16;
  const std::string_view authority = rest.substr(0, rest.find_first_of("/ \t\r\n\""));
  const std::size_t at_sign = authority.rfind('@');
  if (at_sign == std::string_view::npos) return {};
  const std::string_view user = authority.substr(0, at_sign);
  if (contains(user, "#")) return {};  // An image with its digest: `docker://registry#name:tag@sha256:...`.
  if (const std::size_t colon = user.find(':'); colon != std::string_view::npos) return user.substr(colon + 1);
  return user.size() >= kShortestToken ? user : std::string_view();
}

}  // namespace

bool is_secret_name(std::string_view name) {
  const bool sounds_secret =
      ends_with_any(name, {"_KEY", "_PAT", "_PWD", "_AUTH"}) ||
      ends_loosely_with_any(name, {"_token", "_secret", "password", "_passwd", "_pass", "_passphrase", "_credential",
                                   "_credentials", "_authorization", "_api_key", "_apikey", "_access_key",
                                   "_secret_key", "_private_key", "_access_key_id"});
  // These names look secret, but are not. Engines also use "token" for a unit of text, and "key" for a look-up key.
  return sounds_secret &&
         !ends_loosely_with_any(
             name, {"_per_token", "_eos_token", "_bos_token", "_pad_token", "_end_token", "_stop_token", "_first_token",
                    "_start_token", "_public_key", "_cache_key", "_config_key", "_routing_key", "_hash_key",
                    "_sort_key", "_input_key", "_output_key", "_prompt_key", "_model_key"});
}

bool is_secret(std::string_view name, std::string_view value) {
  return value.size() >= kShortestSecret && !is_shell_reference(value) && is_secret_name(name);
}

std::vector<std::string_view> find_secrets(std::string_view text, ValueEnd end) {
  std::vector<std::string_view> found;
  while (!text.empty()) {
    const auto start = std::ranges::find_if(text, is_in_a_key_or_flag);
    const std::string_view name(start, std::find_if_not(start, text.end(), is_in_a_key_or_flag));
    text = {name.end(), text.end()};
    if (text.starts_with("://")) {
      const std::string_view password = password_of_url(text.substr(3));
      if (!password.empty() && !is_shell_reference(password)) found.push_back(password);
    } else if (!text.empty() && contains("\"' \t:=", text.substr(0, 1)) && is_secret_name(name)) {
      const std::string_view value = value_given_in(text, name.starts_with("--"), end);
      if (is_secret(name, value)) found.push_back(value);
    }
  }
  return found;
}

bool holds_secret(std::string_view name, std::string_view value) {
  return is_secret(name, value) || !find_secrets(value).empty();
}

void Secrets::add(std::string_view value) {
  if (value == kMaskedSecret || has(spellings_, value)) return;
  const std::string json = dump_json(value);
  const std::string ascii_json = dump_json(value, {.ascii = true});
  const std::string python = replace_all(replace_all(value, "\\", "\\\\"), "'", "\\'");
  add_distinct(spellings_, {std::string(value), json.substr(1, json.size() - 2),
                            ascii_json.substr(1, ascii_json.size() - 2), python, replace_all(value, "'", "''"),
                            replace_all(value, "'", "'\\''"), replace_all(value, "'", "'\"'\"'")});
  // A log may show a private key one line at a time, so each line counts as a secret.
  constexpr std::size_t kShortestLine = 16;
  for (const std::string_view line : split_lines(value)) {
    if (line.size() >= kShortestLine) add_once(spellings_, line);
  }
  std::ranges::stable_sort(spellings_, std::greater{}, &std::string::size);
}

void Secrets::learn(std::string_view name, std::string_view value) {
  if (is_secret(name, value)) return add(trim(value).size() >= kShortestSecret ? trim(value) : value);
  learn_from(value);
}

void Secrets::learn_from(const TextMap& variables) {
  for (const auto& [name, value] : variables) learn(name, value);
}

void Secrets::learn_from(std::string_view text) {
  for (const std::string_view value : find_secrets(text)) {
    // A short password would match everywhere, so it is matched only between the `:` and the `@` of its URL.
    add(value.size() >= kShortestSecret ? std::string(value) : fmt::format(":{}@", value));
  }
}

std::string Secrets::apply(std::string_view text) const {
  std::string masked(text);
  for (const std::string& spelling : spellings_) masked = replace_all(masked, spelling, kMaskedSecret);
  return masked;
}

bool Secrets::overwrite(std::string& bytes, const Path& file, std::size_t offset) const {
  if (is_empty()) return false;
  const std::size_t margin = spellings_.front().size() + 2;
  const std::size_t lead = std::min(offset, margin);
  std::string around = read_part(file, offset - lead, lead);
  around.resize(lead);
  around += bytes + read_part(file, offset + bytes.size(), margin);

  const bool is_data = is_one_of(file.extension().native(), {".json", ".jsonl", ".csv"});
  bool found = false;
  for (const std::string& spelling : spellings_) {
    if (is_data && parse_number(spelling)) continue;
    for (std::size_t at = 0; (at = around.find(spelling, at)) != std::string::npos; ++at) {
      const std::size_t end = at + spelling.size();
      if (is_data && around.compare(end, 2, "\":") == 0) continue;
      for (std::size_t i = std::max(at, lead); i < std::min(end, lead + bytes.size()); ++i) {
        bytes[i - lead] = '*';
        found = true;
      }
    }
  }
  return found;
}

Result<> Secrets::overwrite_in(const Path& file) const {
  // The search in a block looks back into the previous block on disk. So each block is written only after the next
  // block has been searched.
  std::string changed;
  for (std::size_t offset = 0, size = size_of_file(file); offset < size || !changed.empty(); offset += kMebibyte) {
    std::string block = read_part(file, offset, kMebibyte);
    if (!overwrite(block, file, offset)) block.clear();
    if (!changed.empty()) {
      const Descriptor output = TRY(open_file(file, O_WRONLY | O_NOFOLLOW));
      ::lseek(output.get(), static_cast<off_t>(offset - kMebibyte), SEEK_SET);
      TRY(write_all(output, changed, file.native()));
    }
    changed = std::move(block);
  }
  return {};
}

Result<> Secrets::overwrite_below(const Path& folder) const {
  if (is_empty()) return {};
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code vanished;
    if (std::filesystem::is_regular_file(entry->symlink_status(vanished))) TRY(overwrite_in(entry->path()));
  }
  if (error) return fail("cannot mask the secrets in {}: {}", folder, error.message());
  return {};
}

}  // namespace srtctl
