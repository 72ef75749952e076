#pragma once

// These functions make `changelog merge` work as a merge driver for git.

#include "srtctl/changelog/rewrite.hpp"

namespace srtctl::changelog {

struct DriverFiles {
  Path base;
  Path ours;
  Path theirs;
};

/// Whether git's "ours" is the main line. That is so during a rebase, and on the branches `main` and `master`.
bool ours_is_upstream();

/// Writes the merged changelog over `ours`. If the merge is refused, the file gets the usual conflict markers, so that
/// no entry goes missing.
Result<> run_driver(const DriverFiles& files, bool ours_is_main, Links links, Diagnostics& faults);

/// Makes this clone use the driver for `changelog`, and names the driver in the `.gitattributes` beside that file.
/// Returns the path of that `.gitattributes`.
Result<Path> install_driver(const Path& changelog);

}  // namespace srtctl::changelog
