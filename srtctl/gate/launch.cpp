#include "srtctl/gate/launch.hpp"

#include "srtctl/gate/cross_check.hpp"
#include "srtctl/gate/wording.hpp"
#include "srtctl/report/differences.hpp"

namespace srtctl::gate {
namespace {

/// The plan without what only follows the order of a recipe's keys. The flags' values are compared elsewhere.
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
  for (auto [what, old_value, new_value] : report::differences_between({{}, before}, {{}, after})) {
    if (const std::size_t space = what.find(' '); space != std::string::npos) what.insert(space, ":");
    lines.push_back(describe_change(what, old_value, new_value));
  }
  // Those are the differences that explain results; a mount or a time limit is part of a launch too.
  return lines.empty() ? describe_changes(orderless(before), orderless(after)) : lines;
}

}  // namespace

Launch launch_of(const Side& side, matrix::Row row) {
  RowRecipe recipe = recipe_of_row(side.project(), row, first_record(side.matrix.runners, row), side.settings);
  Launch launch{.side = &side, .row = std::move(row), .reference = recipe.reference, .findings = recipe.findings};
  if (!recipe.bound) {
    const bool has_file =
        recipe.reference.is_found() || recipe.reference.state == matrix::RecipeReference::State::foreign;
    if (const auto* file = has_file ? &side.project().files->parse(recipe.reference.file).document : nullptr;
        file && *file)
      launch.recipe = to_json((*file)->root);
    return launch;
  }
  cross_check(launch.row, recipe, true, launch.findings);
  // Renaming a job changes nothing that it runs.
  if (yaml::Node* name = recipe.bound->root.find("name"); name && name->is_text()) name->text = "job";
  launch.recipe = to_json(recipe.bound->root);
  compile::Compilation compiled = compile_row(recipe, launch.row);
  launch.findings.merge(compiled.findings());
  if (!compiled.variants.empty()) launch.plan = std::move(compiled.variants.front().plan);
  if (launch.plan) launch.files = files_used_by(*launch.plan, side.project());
  return launch;
}

Words launch_changes(const Launch& before, const Launch& after) {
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

}  // namespace srtctl::gate
