#pragma once

#include <map>

#include "srtctl/matrix/project.hpp"
#include "srtctl/plan/plan.hpp"

namespace srtctl::ci {

/// By the path that containers have for it.
using UsedFiles = std::map<std::string, Path>;

/// The project's files that the plan names, such as setup scripts and counter files, and those that they name in turn.
UsedFiles files_used_by(const plan::Plan& plan, const matrix::Project& project);

/// Whether the two differ in more than comments.
bool differ_in_effect(const matrix::Files& before, const Path& old_path, const matrix::Files& after,
                      const Path& new_path);

}  // namespace srtctl::ci
