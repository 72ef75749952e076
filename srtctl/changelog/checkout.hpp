#pragma once

// The project in the current directory: as it is on disk, and as it was in a commit.

#include "srtctl/matrix/project.hpp"

namespace srtctl::changelog {

matrix::Project project_on_disk(Diagnostics& diagnostics);

/// Where `head` left `base`; the commit of `base` itself if they share none.
Result<std::string> fork_point(const std::string& base, const std::string& head);

struct Baseline {
  matrix::Project project;
  std::set<Path> changed;  // The files in which the work tree differs.
};

/// The project in `commit`. It shares the files that have not changed with `on_disk`, so each is parsed once.
Result<Baseline> baseline_of(const matrix::Project& on_disk, const std::string& commit);

/// The paths at which a commit may have the changelog, best first; the project may have moved since.
std::vector<Path> changelog_paths(const matrix::Project& on_disk);

/// The first of `paths` that each of `revisions` has, if any.
Result<std::vector<std::optional<Source>>> read_revisions(const Words& revisions, const std::vector<Path>& paths);

}  // namespace srtctl::changelog
