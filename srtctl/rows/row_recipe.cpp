#include "srtctl/rows/row_recipe.hpp"

#include "srtctl/base/shell.hpp"
#include "srtctl/cluster/image_name.hpp"
#include "srtctl/inferencex/row_variables.hpp"
#include "srtctl/matrix/binding.hpp"
#include "srtctl/matrix/cluster_record.hpp"
#include "srtctl/matrix/references.hpp"
#include "srtctl/rows/checkpoint.hpp"
#include "srtctl/rows/launcher_keys.hpp"

namespace srtctl::rows {
namespace {

/// Makes the project's setup scripts and counter files visible to jobs as `/configs`, and its other scripts in the
/// workspace.
void point_at_project(compile::Settings& settings, const Setting& setting) {
  const matrix::Project& project = setting.project();
  cluster::Cluster& cluster = settings.cluster;
  if (cluster.srtctl_root.empty()) {
    cluster.output_dir = output_root_of(cluster, settings.environment, project.absolute_root);
    cluster.srtctl_root = project.absolute_root / project.layout.recipes;
    Words clones = project.layout.recipe_roots;
    add_once(clones, project.layout.srt_slurm);
    for (const std::string& clone : clones)
      settings.underlying_configs.push_back((project.absolute_root / clone / "configs").lexically_normal());
  }
  // Every row mounts the project, so that a row and its eval start the same server.
  settings.environment.set_default("INFMAX_WORKSPACE", project.absolute_root);
  if (setting.matrix.is_later_format && !settings.environment.get("INFMAX_WORKSPACE").empty())
    settings.container_workdir = "/infmax-workspace";
}

/// Preflight would find a missing setup script too, but a cluster may have turned preflight off.
void require_setup_script(const yaml::Node& script, const matrix::Project& project, Diagnostics& findings) {
  std::vector<Path> folders{project.job_files(), project.at(project.layout.srt_slurm) / "configs"};
  for (const std::string& clone : project.layout.recipe_roots) folders.push_back(project.at(clone) / "configs");
  const auto holds_it = [&](const Path& folder) {
    return project.files->has(folder / script.text) || project.files->has(folder / "patches" / script.text);
  };
  if (script.text.empty() || std::ranges::any_of(folders, holds_it)) return;
  findings
      .error(script.span, "bad-value", "the setup script `{}` is in neither {} nor {}", script.text, folders[0],
             folders[1])
      .help("if it is srt-slurm's, name a clone of that with `srt_slurm` in the project file");
}

/// Sets the launcher's default limits. srtctl's usual limit of one hour would not even hold AgentX's replay.
void add_launchers_limits(compile::Settings& settings, bool is_later_format) {
  cluster::Cluster& cluster = settings.cluster;
  if (cluster.default_time_limit.empty())
    cluster.default_time_limit = is_later_format ? settings.environment.get("SALLOC_TIME_LIMIT", "480") : "240";
  if (is_later_format && !cluster.default_health_check)
    cluster.default_health_check = {.max_attempts = kLaunchersHealthAttempts};
}

void choose_partition(cluster::Cluster& cluster, const Setting& setting, Diagnostics& findings) {
  constexpr std::string_view kLabel = "partition:";
  const yaml::Node& allowed = setting.record["slurm"]["partitions"];
  Words named;
  for (const std::string& label : setting.matrix.runners.labels()) {
    if (label.starts_with(kLabel) && has(setting.matrix.runners.names_of(label), setting.runner))
      named.push_back(label.substr(kLabel.size()));
  }
  if (allowed.is_null() || named.empty()) return;
  if (named.size() > 1 || !has(texts_of(allowed), named.front())) {
    findings.error(allowed.place(), "bad-value", "`{}` must have one `partition:` label from this list, and has {}",
                   setting.runner, join(named, " and "));
  }
  cluster.default_partition = named.front();
}

TextMap variables_of_cluster(const Setting& setting, Diagnostics& findings) {
  TextMap variables;
  for (yaml::Node block : {setting.record["env"], setting.record["slurm"]["srt-slurm"]["env"]}) {
    replace_references(block, setting.row, setting.record, findings);
    for (const yaml::Node& variable : block.children) variables[variable.key] = variable.text;
  }
  return variables;
}

/// Setup scripts install these versions.
TextMap component_versions(const matrix::Row& row) {
  TextMap variables;
  for (const auto& [component, name] :
       {std::pair{"router", "ROUTER_VERSION"}, {"kv-offload-backend", "KV_OFFLOAD_BACKEND_VERSION"}}) {
    if (const Json& version = row.fields[component]["version"]; !version.is_null())
      variables[name] = matrix::plain_text(version);
  }
  return variables;
}

void apply_rules(yaml::Node& tree, const Setting& setting, RowRecipe& recipe) {
  const matrix::Facts facts = setting.facts(tree);
  const auto rules = matching_rules(setting.project().layout.rules, facts);
  for (const matrix::Rule* rule : rules) {
    edit_recipe(tree, *rule);
    if (const std::string fact = rule->needs.first_mismatch(facts); !fact.empty()) {
      recipe.findings
          .error(setting.row.place, "unmet-rule", "{} needs `{}` to be {}", setting.row.label(), fact,
                 join(rule->needs.patterns.get(fact), " or "))
          .also(rule->needs.place, "this rule says so")
          .help(is_one_of(fact, {"router", "kv-offload-backend"}) ? "give the row that component, with a `version`"
                                                                  : "");
    }
  }
  std::string& time_limit = recipe.settings.cluster.default_time_limit;
  if (time_limit.empty()) time_limit = last_given(rules, &matrix::Rule::time_limit);
  const std::string checkpoint = settle_checkpoint(tree, setting, recipe.settings, rules, recipe.findings);
  if (!checkpoint.empty()) recipe.variables["MODEL_PATH"] = checkpoint;
  for (const matrix::Rule* rule : rules) recipe.variables.update(rule->variables);
}

/// Does the launcher's work on the recipe. Each source of variables overrides the sources before it.
void add_launchers_work(yaml::Node& tree, const Setting& setting, RowRecipe& recipe) {
  const matrix::Row& row = setting.row;
  recipe.variables = inferencex::variables_of_workflow(setting.matrix, recipe.settings.environment, recipe.findings);
  recipe.variables.update(component_versions(row));
  recipe.variables.update(variables_of_cluster(setting, recipe.findings));
  recipe.variables.update(set_launcher_keys(tree, setting));
  apply_rules(tree, setting, recipe);
  recipe.variables.update(row.settings());
  for (const auto& [name, value] : recipe.variables) {
    if (is_variable_name(name)) continue;
    recipe.findings.error(row.place, "bad-value",
                          "{}: `{}` in `additional-settings`, a rule or the record is no variable's name", row.label(),
                          printable(name));
  }
}

void add_image_aliases(TextMap& aliases, const yaml::Node& recipe, const std::string& image) {
  const std::string spelled = cluster::pyxis_name(image);
  aliases.set_default(image, aliases.get(spelled, spelled));
  const std::string& container = recipe["model"]["container"].text;
  if (matrix::is_image_alias(container)) aliases.set_default(container, aliases.get(image));
}

}  // namespace

RowRecipe recipe_of_row(const Setting& setting, compile::Settings settings) {
  const matrix::Project& project = setting.project();
  const matrix::Row& row = setting.row;
  RowRecipe recipe{.reference = find_recipe(project, row), .settings = std::move(settings)};
  if (!recipe.reference.is_found()) return recipe;
  auto variant = variant_for(project, recipe.reference, row, recipe.findings);
  if (!variant) return recipe;
  bind_recipe(variant->root, project, row, setting.record, recipe.findings);
  cluster::Cluster& cluster = recipe.settings.cluster;
  if (cluster.file.empty() && setting.record.is_map()) {
    cluster = cluster_from_record(setting.record, project, row, recipe.findings);
    choose_partition(cluster, setting, recipe.findings);
  }
  if (variant->root.is_map()) add_launchers_work(variant->root, setting, recipe);
  add_launchers_limits(recipe.settings, setting.matrix.is_later_format);
  if (recipe.settings.purpose == compile::Purpose::launch && cluster.srtctl_root.empty())
    require_setup_script(variant->root["setup_script"], project, recipe.findings);
  point_at_project(recipe.settings, setting);
  add_image_aliases(cluster.containers, variant->root, row["image"].text());
  for (Diagnostic& finding : recipe.findings.items()) {
    if (finding.where.file.empty()) finding.where.file = recipe.reference.file;
  }
  if (!recipe.findings.has_errors()) recipe.bound = std::move(variant);
  return recipe;
}

}  // namespace srtctl::rows
