#pragma once

#include "srtctl/compile/compile.hpp"
#include "srtctl/matrix/matrix.hpp"

namespace srtctl::ci {

/// The project before or after a change.
struct Side {
  matrix::Matrix matrix;
  Diagnostics findings;  // The findings about its project file, master configs and runner file.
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

/// Reads the project in `commit` as the base, and the work tree as the head.
Result<Sides> read_sides(const std::string& commit, const cluster::Cluster& cluster, const Words& recipe_roots);

/// Whether the file is a recipe, judged by its name and its folder.
bool is_recipe_file(const matrix::Project& project, const Path& path);

/// Whether the file needs no tracing, because it is prose, or because an edit of it shows in the rows or the plans.
bool is_compared_or_prose(const matrix::Project& project, const Path& path);

/// Whether a file has changed that a row can use without naming it, such as a script, a shared block or a cluster's
/// record.
bool may_reach_any_row(const Sides& sides);

}  // namespace srtctl::ci
