#include "srtctl/ci/sides.hpp"

#include "srtctl/base/expansion.hpp"
#include "srtctl/base/parallel.hpp"
#include "srtctl/changelog/checkout.hpp"
#include "srtctl/inferencex/project_files.hpp"

namespace srtctl::ci {
namespace {

constexpr std::string_view kFixedRoot = "/project";

void load_side(Side& side, matrix::Project project, const cluster::Cluster& cluster, const Words& recipe_roots) {
  project.add_recipe_roots(recipe_roots);
  project.absolute_root = kFixedRoot;
  side.settings.cluster = cluster;
  side.settings.cluster.srtctl_root.clear();
  side.settings.read_host_file = [project](const std::string& path) -> std::optional<std::string> {
    if (!is_within(path, kFixedRoot)) return std::nullopt;
    const Result<std::string>& text = project.files->read(project.at(Path(path).lexically_relative(kFixedRoot)));
    return text ? std::optional(*text) : std::nullopt;
  };
  side.matrix = load_matrix(std::move(project), side.findings);
}

bool lies_in(const Path& path, const Path& folder) {
  const Path relative = path.lexically_relative(folder.empty() ? "." : folder);
  return !relative.empty() && *relative.begin() != "..";
}

bool is_matrix_file(const matrix::Project& project, const Path& path) {
  const auto is_it = [&](const std::string& name) { return project.at(name) == path; };
  const matrix::Layout& layout = project.layout;
  return is_it(layout.runners) || is_it(layout.changelog) || std::ranges::any_of(layout.master_configs, is_it);
}

}  // namespace

Result<Sides> read_sides(const std::string& commit, const cluster::Cluster& cluster, const Words& recipe_roots) {
  Sides sides;
  sides.base_commit = commit;
  const matrix::Project on_disk = changelog::project_on_disk(sides.head.findings);
  Result<changelog::Baseline> baseline;
  parallel_for(2, [&](std::size_t task) {
    if (task == 0) return load_side(sides.head, on_disk, cluster, recipe_roots);
    baseline = changelog::baseline_of(on_disk, commit);
    if (baseline) load_side(sides.base, baseline->project, cluster, recipe_roots);
  });
  sides.changed = TRY(std::move(baseline)).changed;
  return sides;
}

bool is_recipe_file(const matrix::Project& project, const Path& path) {
  const matrix::Layout& layout = project.layout;
  const auto holds_it = [&](const std::string& folder) { return lies_in(path, project.at(folder)); };
  if (!is_one_of(path.extension().native(), {".yaml", ".yml"}) || path.filename() == "srtslurm.yaml" ||
      path.filename().native().starts_with('.') || is_matrix_file(project, path) || holds_it(layout.shared_blocks) ||
      lies_in(path, project.job_files())) {
    return false;
  }
  return holds_it(layout.recipes) || holds_it(layout.single_node_recipes);
}

bool is_compared_or_prose(const matrix::Project& project, const Path& path) {
  return path.extension() == ".md" || is_matrix_file(project, path) || is_recipe_file(project, path) ||
         path == project.at(matrix::kProjectFile) || path == project.at(inferencex::kRuntimeSettings) ||
         lies_in(path, project.at(project.layout.shared_blocks)) ||
         lies_in(path, project.at(inferencex::kGoldenCurves));
}

bool may_reach_any_row(const Sides& sides) {
  const matrix::Project& project = sides.head.project();
  if (sides.head.matrix.runners.has_clusters() && sides.changed.contains(project.at(project.layout.runners)))
    return true;
  return std::ranges::any_of(sides.changed, [&](const Path& path) {
    return !is_matrix_file(project, path) && !is_recipe_file(project, path) && path.extension() != ".md";
  });
}

}  // namespace srtctl::ci
