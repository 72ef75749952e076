#include "srtctl/gate/row_jobs.hpp"

#include "srtctl/gate/cross_check.hpp"
#include "srtctl/matrix/environment.hpp"

namespace srtctl::gate {
namespace {

/// Tells apart the jobs that share a recipe.
void name_after_row(yaml::Node& recipe, const matrix::Row& row) {
  yaml::Node* name = recipe.find("name");
  if (!name || !name->is_text()) return;
  if (!row.is_multinode() || row.is_agentic()) name->text += fmt::format("-c{}", row.concurrencies().front());
  if (row.is_on("eval-only")) name->text += "-eval";
}

void explain_absence(const matrix::Row& row, const matrix::RecipeReference& reference, Diagnostics& findings) {
  using enum matrix::RecipeReference::State;
  if (reference.state == unnamed || reference.state == foreign) {
    findings.error(row.place, "no-recipe", "{} has no srt-slurm recipe", row.label())
        .help("name one with `srt-recipe`, or with `CONFIG_FILE=` in `additional-settings`");
  } else if (!reference.is_found()) {
    findings.error(row.place, "no-recipe", "{} names `{}`, which does not exist", row.label(), reference.written)
        .help("if it is in another folder, name that with --recipe-root");
  }
}

}  // namespace

const plan::Plan* RowJob::plan() const {
  return compiled.variants.empty() || !compiled.variants.front().plan ? nullptr : &*compiled.variants.front().plan;
}

RowJob job_of_row(const matrix::Project& project, matrix::Row row, const yaml::Node& record,
                  const compile::Settings& settings, const std::string& runner_name) {
  RowRecipe recipe = recipe_of_row(project, row, record, settings);
  RowJob job{.row = std::move(row), .reference = recipe.reference, .findings = recipe.findings};
  explain_absence(job.row, job.reference, job.findings);
  Result<TextMap> variables = environment_of(job.row, runner_name);
  if (!variables) job.findings.error(job.row.place, "bad-value", "{}: {}", job.row.label(), variables.error().message);
  if (!recipe.bound || !variables) return job;

  TextMap& environment = recipe.settings.environment;
  if (const std::string* workspace = environment.find("INFMAX_WORKSPACE"))
    variables->set_default("INFMAX_WORKSPACE", *workspace);
  environment.update(*variables);
  // To the compiler it is the name of the job, and a sweep's jobs should each have their own.
  if (!settings.environment.contains("RUNNER_NAME")) environment.erase("RUNNER_NAME");
  cross_check(job.row, recipe, false, job.findings);
  name_after_row(recipe.bound->root, job.row);
  job.compiled = compile_row(recipe, job.row);
  job.findings.merge(job.compiled.findings());
  for (compile::Variant& variant : job.compiled.variants) {
    if (!variant.plan) continue;
    for (const auto& [name, value] : *variables) variant.plan->environment.set_default(name, value);
  }
  job.settings = std::move(recipe.settings);
  return job;
}

}  // namespace srtctl::gate
