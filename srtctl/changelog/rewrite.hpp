#pragma once

// The new text of the changelog after each command that writes. Every result is checked against the rules again.

#include "srtctl/changelog/change.hpp"
#include "srtctl/changelog/entry.hpp"

namespace srtctl::changelog {

// Where one of these fails for a fault in a file, `faults` has that.

Result<std::string> with_entry(const File& file, const Entry& entry, Diagnostics& faults);

/// The head, with the pull request's link in place of the placeholders of its new entries.
Result<std::string> with_own_links(const Change& change, const Links& links, Diagnostics& faults);

/// The base's own bytes, followed by the head's new entries as the rules lay them out. Fails where that would lose
/// anything but spacing.
Result<std::string> with_additions_tidied(const File& base, std::string_view head, Diagnostics& faults);

enum class Strictness {
  exact,
  /// Where nothing can be lost, do without a human: repair empty lines, accept that nothing is left to do, and follow
  /// a corrected entry that has moved.
  forgiving,
};

/// `main`, with what the branch did to `base` done to it. If `links` has a number, new entries get its link.
Result<std::string> merge_into(const File& main, Change branch, const Links& links, Strictness strictness,
                               Diagnostics& faults);

}  // namespace srtctl::changelog
