#pragma once

namespace srtctl {

/// Of a long line, a Location keeps this many characters, starting at most so many before its column.
constexpr int kExcerptLength = 160;
constexpr int kExcerptLead = 79;

}  // namespace srtctl
