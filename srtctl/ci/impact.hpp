#pragma once

// Which config keys a change really affects.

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
  /// The scenarios with a point that is new or would run otherwise. Removed points and mere labels need no run.
  std::set<std::string_view> to_run;

  Words changes() const;
};

struct Impact {
  std::vector<KeyImpact> keys;  // Those in which anything differs.
  Diagnostics introduced;       // About their rows and recipes.
  Diagnostics inherited;
  std::set<Path> used_files;  // Those that the plans of the keys that were looked at name.
};

/// Only keys that the change can reach are looked at, unless `every_key`.
Impact impact_of(const Sides& sides, bool every_key = false);

}  // namespace srtctl::ci
