#pragma once

// ci/ checks a pull request for `srtctl ci`. It compiles the matrix before and after the change, and compares the rows
// and the plans to find the config keys that would run differently. Each such key needs a new changelog entry or a
// waiver, or its published figures would go stale. This header is the whole check, and rendering.hpp prints its result.

#include "srtctl/changelog/entry.hpp"
#include "srtctl/ci/impact.hpp"
#include "srtctl/ci/waivers.hpp"
#include "srtctl/matrix/row.hpp"

namespace srtctl::ci {

struct ReviewOptions {
  std::string repo;
  std::optional<std::int64_t> pr_number;
  bool shows_old_findings = false;
  Words waivers;  // These count in addition to the waivers in commit messages.
};

/// A review points into the Sides that it was made from, so they must outlive it.
struct Review {
  Diagnostics findings;  // The findings that the change introduces.
  Diagnostics old_findings;
  std::size_t changed_recipes = 0;
  std::vector<KeyImpact> keys;
  std::optional<changelog::Entry> missing_entry;  // A draft for the keys that need a run and have no entry.
  std::vector<Waiver> waivers;                    // Each waiver lists only the keys that it has spared a run.
  Words untraced;                                 // Changed files that no plan names, and that may matter even so.
  matrix::Rows sweep;                             // What the new entries ask to run.
  std::string saving;  // The model loads that the sweep saves by sharing servers, in a sentence. Empty if none.
};

Review review_change(const Sides& sides, const ReviewOptions& options);

}  // namespace srtctl::ci
