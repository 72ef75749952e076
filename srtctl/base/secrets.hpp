#pragma once

// What counts as a credential, and how one is taken out of text and files.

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

/// Where a value without quotes ends. In a command that is the next blank. In a line of YAML it may hold blanks.
enum class ValueEnd { blank, line };

/// The credentials in `text`, as parts of it: those that follow their name (`HF_TOKEN: v`, `HF_TOKEN=v`,
/// `--api-key v`), and the passwords of URLs.
std::vector<std::string_view> find_secrets(std::string_view text, ValueEnd end = ValueEnd::blank);

/// Whether `value` is a credential or has one inside it.
bool holds_secret(std::string_view name, std::string_view value);

/// Known credentials, each also as JSON, YAML, Python and a shell would quote it.
class Secrets {
 public:
  /// Learns the value if it is a credential, and otherwise those inside it.
  void learn(std::string_view name, std::string_view value);
  void learn_from(const TextMap& variables);
  void learn_from(std::string_view text);

  bool is_empty() const { return spellings_.empty(); }
  /// `text` with `REDACTED` in place of each credential.
  std::string apply(std::string_view text) const;

  /// `bytes` were read from `file` at `offset`. Writes asterisks over each credential in them, also over one that
  /// reaches beyond them, and says whether there was any. The keys and numbers of a data file stay as they are.
  bool overwrite(std::string& bytes, const Path& file, std::size_t offset) const;
  /// The same for a whole file on disk, which keeps its size.
  Result<> overwrite_in(const Path& file) const;
  /// The same for every file in a folder, at any depth. No link is followed.
  Result<> overwrite_below(const Path& folder) const;

 private:
  void add(std::string_view value);

  Words spellings_;  // Longest first, since one may contain another.
};

}  // namespace srtctl
