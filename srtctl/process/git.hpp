#pragma once

// The git repository that holds the current directory. Paths are relative to that directory.

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "srtctl/base/files.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::process::git {

/// Runs `git ARGUMENTS`, and returns its output without the final newline.
Result<std::string> ask(const Words& arguments);

/// The id of the commit that `ref` names. The error says how to fetch it.
Result<std::string> commit_of(const std::string& ref);
/// The commit at which `head` branched from `base`. Returns nothing if they share no commit, as in a shallow clone.
Result<std::optional<std::string>> merge_base(const std::string& base, const std::string& head);

/// Names `path` in a commit, or in a stage of the index such as ":2".
std::string blob_name(std::string_view revision, const Path& path);
/// The content of each blob that exists.
Result<std::vector<std::optional<std::string>>> read_blobs(const Words& names);

/// The files in which the work tree differs from `commit`, new ones included.
Result<std::set<Path>> changed_since(const std::string& commit);

/// A unified diff by git's default rules, whatever the user has configured.
Result<std::string> diff(std::string_view before, std::string_view after);

/// Merges line by line into `ours`, with conflict markers where that fails.
Result<> merge_file(const Path& base, const Path& ours, const Path& theirs);

bool is_rebasing();

}  // namespace srtctl::process::git
