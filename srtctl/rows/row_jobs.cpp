#include "srtctl/rows/row_jobs.hpp"

#include "srtctl/inferencex/acceptance.hpp"
#include "srtctl/inferencex/row_variables.hpp"
#include "srtctl/matrix/binding.hpp"
#include "srtctl/rows/cross_check.hpp"

namespace srtctl::rows {
namespace {

/// Tells apart the jobs that share a recipe.
void name_after_row(yaml::Node& recipe, const matrix::Row& row) {
  yaml::Node* name = recipe.find("name");
  if (!name || !name->is_text()) return;
  if (!row.is_multinode() || row.is_agentic()) name->text += fmt::format("-c{}", row.concurrencies().front());
  if (row.is_on("eval-only")) name->text += "-eval";
}

}  // namespace

const plan::Plan* RowJob::plan() const {
  return compiled.variants.empty() || !compiled.variants.front().plan ? nullptr : &*compiled.variants.front().plan;
}

RowJob compile_row(const matrix::Project& project, matrix::Row row, const yaml::Node& record,
                   const compile::Settings& settings, const std::string& runner_name, Extent extent) {
  RowJob job{.row = std::move(row)};
  job.recipe = recipe_of_row(project, job.row, record, settings);
  job.findings = job.recipe.findings;
  Result<TextMap> variables = inferencex::variables_of_row(job.row, runner_name);
  if (!variables) job.findings.error(job.row.place, "bad-value", "{}: {}", job.row.label(), variables.error().message);
  if (!job.recipe.bound || !variables) return job;

  TextMap& environment = job.recipe.settings.environment;
  if (const std::string* workspace = environment.find("INFMAX_WORKSPACE"))
    variables->set_default("INFMAX_WORKSPACE", *workspace);
  environment.update(*variables);
  // To the compiler it is the name of the job, and a sweep's jobs should each have their own.
  if (!settings.environment.contains("RUNNER_NAME")) environment.erase("RUNNER_NAME");
  job.recipe.settings.carried_variables = *std::move(variables);
  cross_check(job.row, job.recipe, extent == Extent::whole_item, job.findings);

  yaml::Document document = *job.recipe.bound;
  name_after_row(document.root, job.row);
  narrow_to_row(document.root, job.row);
  if (job.row.is_on("eval-only")) inferencex::drop_forced_acceptance(document.root);
  job.compiled = compile::compile(std::move(document), "", job.recipe.settings);
  job.findings.merge(job.compiled.findings());
  return job;
}

}  // namespace srtctl::rows
