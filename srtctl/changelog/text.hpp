#pragma once

// The changelog as bytes. Every write is made of these, so none can touch history.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "srtctl/base/text.hpp"

namespace srtctl::changelog {

constexpr std::string_view kEntryStart = "- config-keys:";
constexpr std::string_view kLinkStart = "  pr-link:";

/// The offsets of the lines that start an entry.
std::vector<std::size_t> entry_starts(std::string_view text);

/// Each entry's lines, less the blank ones at their end.
std::vector<std::string_view> blocks_of(std::string_view text);

/// The lines that are not blank, without the white space at their ends.
std::string without_spacing(std::string_view text);

/// Which of the blocks of `head` are new, wherever they stand. Fails unless all the rest is `base`, apart from spacing.
Result<std::vector<std::size_t>> new_blocks(std::string_view base, std::string_view head);

/// What must stand between `text` and a further entry.
std::string_view separator_after(std::string_view text);
std::string with_blocks(std::string text, const Words& blocks);

/// `text` with a new link in `block`, which is one entry of `text`. Nothing if the entry has no line for a link.
std::optional<std::string> with_link(std::string_view text, std::string_view block, const std::string& link);

}  // namespace srtctl::changelog
