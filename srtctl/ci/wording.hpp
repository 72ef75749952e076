#pragma once

// These functions describe differences in lines for people to read.

#include "srtctl/base/json.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::ci {

/// Returns "WHAT old -> new".
std::string describe_change(std::string_view what, const std::optional<std::string>& before,
                            const std::optional<std::string>& after);

/// Returns a line for each value that differs, named by its path below `path`. The order of keys does not count.
Words describe_changes(const Json& before, const Json& after, const std::string& path = "");

}  // namespace srtctl::ci
