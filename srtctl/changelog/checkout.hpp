#pragma once

// These functions read the project in the current directory, as it is on disk or as it was in a commit.

#include "srtctl/matrix/project.hpp"

namespace srtctl::changelog {

matrix::Project project_on_disk(Diagnostics& diagnostics);

/// Returns the commit at which `head` left `base`. If the two share no history, returns the commit of `base`.
Result<std::string> fork_point(const std::string& base, const std::string& head);

struct Baseline {
  matrix::Project project;
  std::set<Path> changed;  // The files in which the work tree differs.
};

/// Reads the project in `commit`. It shares the unchanged files with `on_disk`, so that each file is parsed once.
Result<Baseline> baseline_of(const matrix::Project& on_disk, const std::string& commit);

/// Returns the paths at which a commit may have the changelog, best first. There are several, since the project may
/// have moved.
std::vector<Path> changelog_paths(const matrix::Project& on_disk);

/// For each revision, reads the first of `paths` that the revision has.
Result<std::vector<std::optional<Source>>> read_revisions(const Words& revisions, const std::vector<Path>& paths);

}  // namespace srtctl::changelog
