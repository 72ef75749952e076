#pragma once

#include "srtctl/matrix/files.hpp"
#include "srtctl/matrix/rules.hpp"
#include "srtctl/yaml/fields.hpp"

namespace srtctl::matrix {

constexpr std::string_view kProjectFile = ".srtctl.yaml";

/// The project file. Paths start at the project's root, and the defaults are InferenceX's.
struct Layout {
  Words master_configs = {"configs/amd-master.yaml", "configs/nvidia-master.yaml"};
  std::string runners = "configs/runners.yaml";
  std::string changelog = "perf-changelog.yaml";
  std::string recipes = "benchmarks/multi_node/srt-slurm-recipes";
  std::string single_node_recipes = "benchmarks/single_node/srt-slurm-recipes";
  std::string shared_blocks = "configs/srt-recipes";
  Words recipe_roots;
  std::string srt_slurm = "utils/srt-slurm";
  std::string repo;
  std::vector<Rule> rules;

  void fields(yaml::Fields& table);
};

/// A project as it stands in a work tree or in a commit.
struct Project {
  std::shared_ptr<const Files> files;
  Path root;  // Relative to the current directory, and empty if the root is that directory.
  Path absolute_root;
  Layout layout;
  bool has_root_marker = false;  // Without a marker, the current directory is taken for the root.

  /// Turns a path from the project's root into the path that `files` knows.
  Path at(const Path& path) const { return (root / path).lexically_normal(); }
  /// The folder that containers see as `/configs`.
  Path job_files() const { return at(layout.recipes) / "configs"; }
  /// Takes absolute paths. They are stored as relative paths, since that is how git names a file that has changed.
  void add_recipe_roots(const Words& folders);
};

/// Where a project's root may lie, seen from `working_directory`, best first.
std::vector<Path> possible_roots(const Path& working_directory);

/// Finds the project among `files`. `fallback` is the layout of a project that has no project file.
Project find_project(std::shared_ptr<const Files> files, const Path& working_directory, const Layout& fallback,
                     Diagnostics& diagnostics);

}  // namespace srtctl::matrix
