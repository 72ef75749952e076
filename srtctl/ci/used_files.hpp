#pragma once

#include <map>

#include "srtctl/matrix/project.hpp"
#include "srtctl/plan/plan.hpp"

namespace srtctl::ci {

/// Maps a file's path in the containers to its path in the project.
using UsedFiles = std::map<std::string, Path>;

/// Finds the project's files that the plan names, such as setup scripts and counter files, and the files that those
/// name in turn.
UsedFiles files_used_by(const plan::Plan& plan, const matrix::Project& project);

/// Whether the two files differ in more than their comments.
bool differ_in_effect(const matrix::Files& before, const Path& old_path, const matrix::Files& after,
                      const Path& new_path);

}  // namespace srtctl::ci
