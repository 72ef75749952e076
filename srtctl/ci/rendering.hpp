#pragma once

#include "srtctl/ci/review.hpp"

namespace srtctl::ci {

/// Lists each change under the keys that have it. Keys with the same changes share a paragraph.
std::string render_keys(const std::vector<KeyImpact>& keys);
/// What `matrix diff --json` prints.
Json to_json(std::vector<KeyImpact> keys);

/// Formats what follows the findings: the affected keys, the entry to paste, the sweep's size and the verdict.
std::string render_summary(const Review& review, bool passed);
std::string render_markdown(const Review& review, bool passed);
Json to_json(const Review& review, bool passed);

}  // namespace srtctl::ci
