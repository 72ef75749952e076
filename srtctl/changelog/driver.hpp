#pragma once

// `changelog merge` as git's merge driver.

#include "srtctl/changelog/rewrite.hpp"

namespace srtctl::changelog {

struct DriverFiles {
  Path base;
  Path ours;
  Path theirs;
};

/// Whether git's "ours" is the main line: during a rebase, or on `main` or `master`.
bool ours_is_upstream();

/// Writes the merge over `ours`. A refusal leaves the usual conflict markers there, so that no entry goes missing.
Result<> run_driver(const DriverFiles& files, bool ours_is_main, Links links, Diagnostics& faults);

/// Makes this clone use the driver for `changelog`, and adds that to `.gitattributes` beside it. Gives that file.
Result<Path> install_driver(const Path& changelog);

}  // namespace srtctl::changelog
