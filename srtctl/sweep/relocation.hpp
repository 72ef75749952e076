#pragma once

// A sweep stays the same sweep when its folder is moved, or is reached through a link.

#include "srtctl/job/freeze.hpp"
#include "srtctl/sweep/state.hpp"

namespace srtctl::sweep {

/// The item's frozen job, with the paths that it would have had if the sweep had been made where it is now.
Result<job::Frozen> load_frozen(const Folder& folder, const Item& item);

/// `plan` with the links in its paths followed. It is for comparing, since compute nodes may know only the links.
plan::Plan with_real_paths(const plan::Plan& plan);

/// Whether `source` names what the sweep was made from.
bool has_source(const Folder& folder, const State& state, const std::string& source);

/// `path` with its links followed, as far as it exists.
std::string real_path(const Path& path);

}  // namespace srtctl::sweep
