#include "srtctl/ci/launch.hpp"

#include "srtctl/ci/wording.hpp"
#include "srtctl/report/differences.hpp"
#include "srtctl/rows/row_jobs.hpp"

namespace srtctl::ci {
namespace {

/// Returns the plan in a form that does not depend on the order of a recipe's keys. The flags' values are compared
/// elsewhere.
Json orderless(plan::Plan plan) {
  for (const auto& [name, content] : plan.files) plan.file_texts.erase(name);
  plan.required_paths.clear();
  Json::Object steps;
  for (plan::Step& step : plan.steps) std::ranges::sort(step.argv);
  Json json = to_json(plan);
  for (const Json& step : json["steps"].items()) steps.append(step["name"].text(), step);
  json.set("steps", std::move(steps));
  return json;
}

Words plan_changes(const plan::Plan& before, const plan::Plan& after) {
  Words lines;
  if (to_json(before) == to_json(after)) return lines;
  for (auto [what, old_value, new_value] : report::differences_between({{}, {}, before}, {{}, {}, after})) {
    if (const std::size_t space = what.find(' '); space != std::string::npos) what.insert(space, ":");
    lines.push_back(describe_change(what, old_value, new_value));
  }
  // Those lines cover only the settings that explain results. If there are none, a mount or a time limit may still have
  // changed.
  return lines.empty() ? describe_changes(orderless(before), orderless(after)) : lines;
}

/// Removes everything that only labels a job. A change of the row is reported separately, and a new name changes
/// nothing that runs.
void drop_labels(plan::Plan& plan, TextMap row_variables, const TextMap& settings) {
  row_variables.update(settings);
  // The versions of components are among the row's fields.
  for (const char* name : {"ROUTER_VERSION", "KV_OFFLOAD_BACKEND_VERSION"}) plan.environment.erase(name);
  const auto drop_row_variables = [&](TextMap& variables) {
    for (const auto& [name, value] : row_variables) {
      if (variables.get(name) == value) variables.erase(name);
    }
  };
  drop_row_variables(plan.environment);
  for (plan::Benchmark& benchmark : plan.benchmarks) {
    benchmark.labels.reset();
    benchmark.scoring.reset();
  }
  for (plan::Step& step : plan.steps) {
    const plan::Benchmark* benchmark = plan.benchmark_of_step(step.name);
    if (benchmark && benchmark->client == plan::Client::eval) drop_row_variables(step.env);
  }
  for (TextMap& directives : plan.sbatch) directives.erase("job-name");
  plan.name.clear();
}

}  // namespace

RowLaunch launch_of(const Side& side, matrix::Row row) {
  rows::RowJob job = rows::compile_for_any_runner(side.matrix, std::move(row), side.settings, rows::Extent::whole_item);
  const rows::RowRecipe& recipe = job.recipe;
  RowLaunch launch{.side = &side, .row = job.row, .reference = recipe.reference, .findings = job.findings};
  if (!recipe.bound) {
    const bool has_file =
        recipe.reference.is_found() || recipe.reference.state == matrix::RecipeReference::State::foreign;
    if (const auto* file = has_file ? &side.project().files->parse(recipe.reference.file).document : nullptr;
        file && *file)
      launch.recipe = to_json((*file)->root);
    return launch;
  }
  // Without a cluster record, `ci` cannot know where checkpoints are.
  if (side.matrix.runners.clusters_of(job.row["runner"].text()).empty())
    std::erase_if(launch.findings.items(), [](const Diagnostic& finding) { return finding.name == "no-checkpoint"; });
  launch.recipe = to_json(recipe.bound->root);
  launch.recipe.edit_members().erase("name");
  if (!job.plan()) return launch;
  launch.plan = std::move(job.compiled.variants.front().plan);
  launch.files = files_used_by(*launch.plan, side.project());
  drop_labels(*launch.plan, job.row_variables, job.row.settings());
  return launch;
}

Words launch_changes(const RowLaunch& before, const RowLaunch& after) {
  if (!before.plan || !after.plan) return describe_changes(before.recipe, after.recipe, "recipe");
  Words lines = plan_changes(*before.plan, *after.plan);
  for (const auto& [name, path] : after.files) {
    const auto old = before.files.find(name);
    if (old == before.files.end()) {
      lines.push_back(fmt::format("{} is now used", path));
    } else if (differ_in_effect(*before.side->project().files, old->second, *after.side->project().files, path)) {
      lines.push_back(fmt::format("{} has changed", path));
    }
  }
  for (const auto& [name, path] : before.files) {
    if (!after.files.contains(name)) lines.push_back(fmt::format("{} is no longer used", path));
  }
  return lines;
}

}  // namespace srtctl::ci
