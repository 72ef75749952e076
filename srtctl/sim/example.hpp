#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace srtctl::sim {

/// Makes up a line that the regular expression `pattern` matches. Returns nothing if the pattern is too complex for
/// that.
std::optional<std::string> example_of(std::string_view pattern);

}  // namespace srtctl::sim
