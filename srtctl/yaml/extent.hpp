#pragma once

// yaml-cpp marks where a node starts, but not where it ends.

#include <optional>
#include <string_view>

namespace srtctl::yaml {

/// Returns where the content of the node at `offset` starts, after any anchor and tag.
std::size_t skip_properties(std::string_view text, std::size_t offset);

/// Returns where the value of the scalar at `offset` starts. For a block scalar, that is after the header and any
/// comment.
std::size_t content_start(std::string_view text, std::size_t offset);

/// The end of the scalar that starts at `offset` and reads as `value`. Nothing if its quote is never closed.
std::optional<std::size_t> scalar_end(std::string_view text, std::size_t offset, std::string_view value);

}  // namespace srtctl::yaml
