#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace srtctl::sim {

/// A line that the regular expression `pattern` matches. Nothing where that takes more than a plain reading of it.
std::optional<std::string> example_of(std::string_view pattern);

}  // namespace srtctl::sim
