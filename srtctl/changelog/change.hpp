#pragma once

// These are the rules by which a changelog may change. `check`, `ci`, `link` and `merge` all apply them.

#include <ranges>

#include "srtctl/changelog/links.hpp"

namespace srtctl::changelog {

/// Two versions of the changelog. A valid change either adds entries or corrects links.
struct Change {
  File base;
  File head;

  static Change read(Source base, Source head);

  /// The positions of the entries that the head adds.
  auto additions() const {
    return std::views::iota(base.entries.size(), std::max(base.entries.size(), head.entries.size()));
  }
  /// The positions of the old entries whose link has changed.
  std::vector<std::size_t> corrections() const;
};

/// Returns a finding for each rule that the change from the base to the head breaks.
Diagnostics change_faults(const Change& change, const Links& links);
/// Returns the faults of the files together with the faults of the change. A fault that both files have is listed once.
Diagnostics all_faults(const Change& change, const Links& links);

}  // namespace srtctl::changelog
