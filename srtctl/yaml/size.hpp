#pragma once

// The limits on a document, and the measures by which they are stated.

#include "srtctl/base/files.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::yaml {

constexpr std::size_t kMaxBytes = 8 * kMebibyte;
constexpr std::size_t kMaxDepth = 100;
constexpr std::size_t kMaxKeys = 10'000;     // In one mapping.
constexpr std::size_t kMaxValues = 500'000;  // With aliases expanded; a long text counts as several.

/// A text counts as one more value for every this many bytes.
constexpr std::size_t kBytesPerValue = 128;

/// A scalar has one level.
inline std::size_t depth_of(const Node& node) {
  std::size_t below = 0;
  for (const Node& child : node.children) below = std::max(below, depth_of(child));
  return below + 1;
}

inline std::size_t count_values(const Node& node) {
  std::size_t count = 1 + (node.key.size() + node.text.size()) / kBytesPerValue;
  for (const Node& child : node.children) count += count_values(child);
  return count;
}

}  // namespace srtctl::yaml
