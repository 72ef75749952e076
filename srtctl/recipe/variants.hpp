#pragma once

// One file can stand for many jobs: `base` with `override_*` and `zip_override_*`, or a `sweep` grid.

#include "srtctl/base/diagnostics.hpp"
#include "srtctl/base/json.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::recipe {

constexpr std::size_t kMaxVariants = 10'000;

/// Names one variant of a file.
struct Choice {
  std::string key;                   // One of "", "base", "override_x", "zip_override_x" and "sweep".
  std::optional<std::size_t> index;  // The position in a zip group or a grid.

  std::string label() const;
  /// The suffix that distinguishes this variant in a name: "x", "x_2", "base", "sweep_5".
  std::string suffix() const;
  bool is_grid_point() const { return key == "sweep"; }
};

inline bool is_zip_key(std::string_view key) { return key.starts_with("zip_override_"); }
inline bool is_variant_key(std::string_view key) { return key.starts_with("override_") || is_zip_key(key); }

/// Whether a member beside `base` is only there to define anchors.
bool holds_anchors(const yaml::Node& member);

/// Returns the variants that `selector` picks, in order. An empty selector picks all but `base`. Returns none if there
/// is an error.
std::vector<Choice> select_variants(const yaml::Node& root, std::string_view selector, Diagnostics& diagnostics);

/// Returns the chosen variant as a recipe of its own.
yaml::Node resolve_variant(const yaml::Node& root, const Choice& choice);

/// The grid's parameters, or the keys that a zip group varies, with this variant's values. Null for other variants.
Json swept_values(const yaml::Node& root, const Choice& choice);

}  // namespace srtctl::recipe
