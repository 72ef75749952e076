#pragma once

// Recognises credentials, and removes them from text and files.

#include <string>
#include <string_view>
#include <vector>

#include "srtctl/base/files.hpp"
#include "srtctl/base/ordered_map.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl {

/// Whether a variable, key or flag of this name holds a credential: `HF_TOKEN` and `--api-key` do, `max-tokens` and
/// `DYN_TOKENIZER` do not.
bool is_secret_name(std::string_view name);

/// Whether `value`, given under `name`, is a credential and not a switch or a reference to a variable.
bool is_secret(std::string_view name, std::string_view value);

/// Where an unquoted value ends. In a command, the value ends at the next blank. In YAML, it may hold blanks and ends
/// with the line.
enum class ValueEnd { blank, line };

/// Finds the credentials in `text`, and returns views into `text`. A credential is a value that follows a secret name
/// (`HF_TOKEN: v`, `HF_TOKEN=v`, `--api-key v`), or the password of a URL.
std::vector<std::string_view> find_secrets(std::string_view text, ValueEnd end = ValueEnd::blank);

/// Whether `value` is a credential or has one inside it.
bool holds_secret(std::string_view name, std::string_view value);

/// A set of known credentials. Each is also recognised in the forms in which JSON, YAML, Python and a shell quote it.
class Secrets {
 public:
  /// Remembers `value` if it is a credential. Otherwise remembers any credentials inside `value`.
  void learn(std::string_view name, std::string_view value);
  void learn_from(const TextMap& variables);
  void learn_from(std::string_view text);

  bool is_empty() const { return spellings_.empty(); }
  /// `text` with `REDACTED` in place of each credential.
  std::string apply(std::string_view text) const;

  /// Writes asterisks over each credential in `bytes`, and returns whether there was any. `bytes` were read from `file`
  /// at `offset`, so a credential that reaches beyond `bytes` is found too. The keys and numbers of a data file stay as
  /// they are.
  bool overwrite(std::string& bytes, const Path& file, std::size_t offset) const;
  /// Overwrites the credentials in a file on disk. The file keeps its size.
  Result<> overwrite_in(const Path& file) const;
  /// Overwrites the credentials in every file below `folder`. No link is followed.
  Result<> overwrite_below(const Path& folder) const;

 private:
  void add(std::string_view value);

  Words spellings_;  // Longest first, since one may contain another.
};

}  // namespace srtctl
