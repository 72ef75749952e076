#pragma once

// Differences as lines for people.

#include "srtctl/base/json.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::ci {

/// "WHAT old -> new".
std::string describe_change(std::string_view what, const std::optional<std::string>& before,
                            const std::optional<std::string>& after);

/// A line for each value that differs, named by its path below `path`. The order of keys does not count.
Words describe_changes(const Json& before, const Json& after, const std::string& path = "");

}  // namespace srtctl::ci
