#pragma once

// These functions treat the changelog as bytes. Every write is built from them, so that old entries keep their exact
// text.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "srtctl/base/result.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::changelog {

constexpr std::string_view kEntryStart = "- config-keys:";
constexpr std::string_view kLinkStart = "  pr-link:";

/// The offsets of the lines that start an entry.
std::vector<std::size_t> entry_starts(std::string_view text);

/// Returns the lines of each entry, without the blank lines at its end.
std::vector<std::string_view> blocks_of(std::string_view text);

/// Returns the new blocks of `head`, wherever they stand. Fails unless the rest of `head` equals
/// `base`, apart from spacing.
Result<Words> new_blocks(std::string_view base, std::string_view head);

/// What must stand between `text` and a further entry.
std::string_view separator_after(std::string_view text);
std::string with_blocks(std::string text, const Words& blocks);

/// Returns `text` with a new link in `block`, which is one entry of `text`. Returns nothing if the entry has no
/// `pr-link` line.
std::optional<std::string> with_link(std::string_view text, std::string_view block, const std::string& link);

}  // namespace srtctl::changelog
