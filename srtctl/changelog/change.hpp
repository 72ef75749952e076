#pragma once

// The one set of rules by which a changelog may change: `check`, `ci`, `link` and `merge` all apply it.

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
  /// The old entries whose link has changed.
  std::vector<std::size_t> corrections() const;
};

/// The faults of both files, each once.
Diagnostics file_faults(const Change& change);
/// The rules that the change from the base's changelog to the head's breaks.
Diagnostics change_faults(const Change& change, const Links& links);
/// Both.
Diagnostics all_faults(const Change& change, const Links& links);

}  // namespace srtctl::changelog
