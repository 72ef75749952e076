#pragma once

// A sweep stays the same sweep when its folder is moved, or is reached through a link.

#include "srtctl/job/freeze.hpp"
#include "srtctl/sweep/state.hpp"

namespace srtctl::sweep {

/// Loads the item's frozen job. Its paths are adjusted as if the sweep had been created where it is now.
Result<job::Frozen> load_frozen(const Folder& folder, const Item& item);

/// Returns `plan` with the links in its paths resolved. Use the result only for comparing, because compute nodes may
/// know only the links.
plan::Plan with_real_paths(const plan::Plan& plan);

/// Whether `source` names what the sweep was made from.
bool has_source(const Folder& folder, const State& state, const std::string& source);

/// `path` with its links followed, as far as it exists.
std::string real_path(const Path& path);

}  // namespace srtctl::sweep
