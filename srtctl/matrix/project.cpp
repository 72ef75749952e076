#include "srtctl/matrix/project.hpp"

#include "srtctl/base/expansion.hpp"

namespace srtctl::matrix {

void Layout::fields(yaml::Fields& table) {
  table.add("master_configs", master_configs, "The master configs, in order.");
  table.add("runners", runners, "The runner file.");
  table.add("changelog", changelog, "The performance changelog.");
  table.add("recipes", recipes, "The recipes of multi-node rows. Jobs see its `configs` folder as `/configs`.");
  table.add("single_node_recipes", single_node_recipes, "The recipes of single-node rows.");
  table.add("shared_blocks", shared_blocks, "The blocks that lie under fragments.");
  table.add("recipe_roots", recipe_roots, "Further folders in which a row's recipe path is tried.");
  table.add("srt_slurm", srt_slurm, "A clone of srt-slurm. Its `configs` folder lies under the project's.");
  table.add("repo", repo, "`OWNER/NAME`, for links to pull requests.");
  table.add("rules", rules, "Settings for the rows that match.");
}

void Project::add_recipe_roots(const Words& folders) {
  for (const std::string& folder : folders)
    layout.recipe_roots.push_back(Path(folder).lexically_relative(absolute_root));
}

std::vector<Path> possible_roots(const Path& working_directory) {
  const Path later_root = "inferencex-e2e";
  if (working_directory.filename() == later_root) return {"", ".."};
  return {later_root, ""};
}

Project find_project(std::shared_ptr<const Files> files, const Path& working_directory, const Layout& fallback,
                     Diagnostics& diagnostics) {
  Project project{.files = std::move(files), .layout = fallback};
  const Words markers{std::string(kProjectFile), Layout().runners, Layout().changelog};
  for (const Path& root : possible_roots(working_directory)) {
    if (std::ranges::none_of(markers, [&](const std::string& name) { return project.files->has(root / name); }))
      continue;
    project.root = root;
    project.has_root_marker = true;
    break;
  }
  project.absolute_root = path_from(working_directory.native(), project.root.native());
  const Path file = project.at(kProjectFile);
  const yaml::Node* tree = project.files->has(file) ? project.files->tree(file, diagnostics) : nullptr;
  if (tree && !tree->is_null()) {
    yaml::Reader reader(diagnostics, "the project file");
    project.layout = yaml::read<Layout>(*tree, reader);
  }
  return project;
}

}  // namespace srtctl::matrix
