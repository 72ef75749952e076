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
  Path root;  // From the current directory; empty if it is that.
  Path absolute_root;
  Layout layout;
  bool has_root_marker = false;  // Without one, the current directory is taken for the root.

  /// The name under which `files` has a path of the project.
  Path at(const Path& path) const { return (root / path).lexically_normal(); }
  /// The folder that containers see as `/configs`.
  Path job_files() const { return at(layout.recipes) / "configs"; }
  /// From absolute paths. They are kept relative, since that is how git names a file that has changed.
  void add_recipe_roots(const Words& folders);
};

/// Where a project's root may lie, seen from `working_directory`, best first.
std::vector<Path> possible_roots(const Path& working_directory);
/// The files by which a root is known.
Words root_markers();

/// The project among `files`. `fallback` is its layout if it has no project file.
Project find_project(std::shared_ptr<const Files> files, const Path& working_directory, const Layout& fallback,
                     Diagnostics& diagnostics);

}  // namespace srtctl::matrix
