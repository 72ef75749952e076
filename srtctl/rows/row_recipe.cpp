#include "srtctl/rows/row_recipe.hpp"

#include "srtctl/cluster/image_name.hpp"
#include "srtctl/matrix/binding.hpp"
#include "srtctl/matrix/cluster_record.hpp"

namespace srtctl::rows {
namespace {

bool mentions_workspace(const yaml::Node& node) {
  return contains(node.text, "infmax") || std::ranges::any_of(node.children, mentions_workspace);
}

/// Jobs find the project's setup scripts and counter files as `/configs`, and its other scripts in the workspace.
void point_at_project(compile::Settings& settings, const matrix::Project& project, const yaml::Node& recipe) {
  cluster::Cluster& cluster = settings.cluster;
  if (cluster.srtctl_root.empty()) {
    cluster.output_dir = output_root_of(cluster, settings.environment, project.absolute_root);
    cluster.srtctl_root = project.absolute_root / project.layout.recipes;
  }
  if (mentions_workspace(recipe)) settings.environment.set_default("INFMAX_WORKSPACE", project.absolute_root);
}

void add_image_aliases(TextMap& aliases, const yaml::Node& recipe, const std::string& image) {
  const std::string spelled = cluster::pyxis_name(image);
  aliases.set_default(image, aliases.get(spelled, spelled));
  const std::string& container = recipe["model"]["container"].text;
  if (matrix::is_image_alias(container)) aliases.set_default(container, aliases.get(image));
}

}  // namespace

RowRecipe recipe_of_row(const matrix::Project& project, const matrix::Row& row, const yaml::Node& record,
                        compile::Settings settings) {
  RowRecipe recipe{.reference = find_recipe(project, row), .settings = std::move(settings)};
  if (!recipe.reference.is_found()) return recipe;
  auto variant = variant_for(project, recipe.reference, row, recipe.findings);
  if (!variant) return recipe;
  bind_recipe(variant->root, project, row, record, recipe.findings);
  cluster::Cluster& cluster = recipe.settings.cluster;
  if (cluster.file.empty() && record.is_map()) cluster = cluster_from_record(record, project, row, recipe.findings);
  point_at_project(recipe.settings, project, variant->root);
  add_image_aliases(cluster.containers, variant->root, row["image"].text());
  for (Diagnostic& finding : recipe.findings.items()) {
    if (finding.where.file.empty()) finding.where.file = recipe.reference.file;
  }
  if (!recipe.findings.has_errors()) recipe.bound = std::move(variant);
  return recipe;
}

const yaml::Node& first_record(const matrix::Runners& runners, const matrix::Row& row) {
  static const yaml::Node none;
  const auto records = runners.clusters_of(row["runner"].text());
  return records.empty() ? none : *records.front();
}

}  // namespace srtctl::rows
