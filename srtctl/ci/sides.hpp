#pragma once

#include "srtctl/compile/compile.hpp"
#include "srtctl/matrix/matrix.hpp"

namespace srtctl::ci {

/// The project before or after a change.
struct Side {
  matrix::Matrix matrix;
  Diagnostics findings;  // About its project file, master configs and runner file.
  /// Recipes are compiled as if the project lay at one fixed place and no variable were set, so that only the change
  /// can make two plans differ.
  compile::Settings settings;

  const matrix::Project& project() const { return matrix.project; }
};

struct Sides {
  Side base;
  Side head;
  std::string base_commit;
  std::set<Path> changed;
};

/// `commit` and the work tree.
Result<Sides> read_sides(const std::string& commit, const cluster::Cluster& cluster, const Words& recipe_roots);

/// Whether the path is that of a recipe, by where it lies.
bool is_recipe_file(const matrix::Project& project, const Path& path);

/// Whether an edit of the file shows in the rows or the plans themselves, or is prose.
bool is_compared_or_prose(const matrix::Project& project, const Path& path);

/// Whether something has changed that a row can reach without naming it: a script, a shared block, a cluster's record.
bool may_reach_any_row(const Sides& sides);

}  // namespace srtctl::ci
