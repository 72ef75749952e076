#pragma once

#include <string>
#include <string_view>

#include "srtctl/base/result.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl {

/// Quotes `word` so that a POSIX shell passes it on unchanged.
std::string shell_quote(std::string_view word);
std::string shell_join(const Words& words);

/// Splits a line into words by a shell's quoting rules. Nothing is expanded.
Result<Words> shell_split(std::string_view line);

/// Whether a shell can export a variable of this name.
bool is_variable_name(std::string_view name);

}  // namespace srtctl
