#pragma once

// impact_of() finds the config keys that a change really affects.

#include "srtctl/ci/row_diff.hpp"
#include "srtctl/ci/sides.hpp"

namespace srtctl::ci {

BOOST_DEFINE_ENUM_CLASS(Presence, added, removed, kept)

struct KeyImpact {
  std::string key;
  Span place;
  Presence presence = Presence::kept;
  RowDiff rows;
  Words launch_changes;
  /// The scenarios that have a new point, or a point that would run differently. Removing a point or changing a label
  /// needs no run.
  std::set<std::string_view> to_run;

  Words changes() const;
};

struct Impact {
  std::vector<KeyImpact> keys;  // The keys in which anything differs.
  Diagnostics introduced;       // The new findings about those keys' rows and recipes.
  Diagnostics inherited;
  std::set<Path> used_files;  // The files that the plans of the examined keys name.
};

/// Examines only the keys that the change can reach, unless `every_key` is set.
Impact impact_of(const Sides& sides, bool every_key = false);

}  // namespace srtctl::ci
