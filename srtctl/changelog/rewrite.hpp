#pragma once

// These functions return the changelog's new text for each command that writes. Every result is checked against the
// rules again.

#include "srtctl/changelog/change.hpp"
#include "srtctl/changelog/entry.hpp"

namespace srtctl::changelog {

// If one of these functions fails because of a fault in a file, it adds that fault to `faults`.

Result<std::string> with_entry(const File& file, const Entry& entry, Diagnostics& faults);

/// Returns the head, with the pull request's link in place of the placeholders in its new entries.
Result<std::string> with_own_links(const Change& change, const Links& links, Diagnostics& faults);

/// Returns the base's own bytes, followed by the head's new entries in the layout that the rules ask for. Fails if that
/// would lose anything but spacing.
Result<std::string> with_additions_tidied(const File& base, std::string_view head, Diagnostics& faults);

enum class Strictness {
  exact,
  /// Goes on wherever nothing can be lost. It repairs empty lines, accepts a merge that has nothing left to do, and
  /// finds a corrected entry that has moved.
  forgiving,
};

/// Applies the branch's change to `main`. If `links` has a number, the new entries get the link to that pull request.
Result<std::string> merge_into(const File& main, Change branch, const Links& links, Strictness strictness,
                               Diagnostics& faults);

}  // namespace srtctl::changelog
