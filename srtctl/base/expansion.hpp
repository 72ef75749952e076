#pragma once

#include <string>
#include <string_view>

#include "srtctl/base/ordered_map.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl {

/// Replaces `$NAME` and `${NAME}`. A variable that is not set stays as written, and its name is added to `unset`.
std::string expand_variables(std::string_view text, const TextMap& variables, Words* unset = nullptr);

/// Replaces a leading `~` or `~/` by `$HOME`.
std::string expand_home(std::string_view path, const TextMap& variables);

/// Expands both `~` and variables, as a shell does in a path.
std::string expand_path(std::string_view path, const TextMap& variables);

/// Replaces each `{name}` that `values` has. Other braces stay.
std::string fill_placeholders(std::string_view text, const TextMap& values);

/// Makes `path` absolute. A relative `path` starts from `folder`, which must be absolute. `.`, `..` and spare slashes
/// are resolved as text, without looking at the disk.
std::string path_from(std::string_view folder, std::string_view path);

/// Whether `path` is `folder` or lies below it.
bool is_within(std::string_view path, std::string_view folder);

}  // namespace srtctl
