#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "srtctl/base/ordered_map.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl {

/// Replaces `$NAME` and `${NAME}`. One that is not set stays as written, and its name is added to `unset`.
std::string expand_variables(std::string_view text, const TextMap& variables, Words* unset = nullptr);

/// Replaces a leading `~` or `~/` by `$HOME`.
std::string expand_home(std::string_view path, const TextMap& variables);

/// Both, as a shell does to a path.
std::string expand_path(std::string_view path, const TextMap& variables);

/// Replaces each `{name}` that `values` has. Other braces stay.
std::string fill_placeholders(std::string_view text, const TextMap& values);

/// `path`, taken from the absolute `folder` if it is relative, with `.`, `..` and spare slashes resolved as text.
std::string path_from(std::string_view folder, std::string_view path);

/// Whether `path` is `folder` or lies below it.
bool is_within(std::string_view path, std::string_view folder);

}  // namespace srtctl
