#include "srtctl/rows/row_jobs.hpp"

#include "srtctl/inferencex/acceptance.hpp"
#include "srtctl/inferencex/row_variables.hpp"
#include "srtctl/matrix/binding.hpp"
#include "srtctl/rows/cross_check.hpp"
#include "srtctl/rows/row_acceptance.hpp"

namespace srtctl::rows {
namespace {

/// Adds the row to the recipe's name, so that jobs which share a recipe have different names.
void name_after_row(yaml::Node& recipe, const matrix::Row& row) {
  yaml::Node* name = recipe.find("name");
  if (!name || !name->is_text()) return;
  if (!row.is_multinode() || row.is_agentic()) name->text += fmt::format("-c{}", row.concurrencies().front());
  if (row.is_on("eval-only")) name->text += "-eval";
}

/// A server with a fixed acceptance length gives wrong answers, so it cannot be scored by an eval.
void leave_out_eval(RowJob& job, TextMap& variables) {
  variables["RUN_EVAL"] = job.row_variables["RUN_EVAL"] = "false";
  job.findings
      .warning(job.row.place, "row-acceptance", "{} runs without its eval, since its acceptance length is fixed",
               job.row.label())
      .help("run the eval as a job of its own, with --evals-only");
}

void carry_variables(compile::Settings& settings, TextMap variables) {
  TextMap& environment = settings.environment;
  const bool is_named_by_submitter = environment.contains("RUNNER_NAME");
  if (const std::string* workspace = environment.find("INFMAX_WORKSPACE"))
    variables.set_default("INFMAX_WORKSPACE", *workspace);
  environment.update(variables);
  // The compiler would use RUNNER_NAME as the job's name, but each job of a sweep should have its own name.
  if (!is_named_by_submitter) environment.erase("RUNNER_NAME");
  settings.carried_variables = std::move(variables);
}

}  // namespace

const plan::Plan* RowJob::plan() const {
  return compiled.variants.empty() || !compiled.variants.front().plan ? nullptr : &*compiled.variants.front().plan;
}

RowJob compile_row(const matrix::Matrix& matrix, matrix::Row row, const yaml::Node& record,
                   const compile::Settings& settings, const std::string& runner_name, Extent extent) {
  RowJob job{.row = std::move(row)};
  const Setting setting{matrix, job.row, record, runner_name};
  job.recipe = recipe_of_row(setting, settings);
  job.findings = job.recipe.findings;
  if (!job.recipe.bound) return job;

  job.row_variables = inferencex::variables_of_row(job.row, runner_name, matrix.is_later_format);
  if (const std::string name = settings.environment.get("RESULT_FILENAME"); extent == Extent::sole_row && !name.empty())
    job.row_variables["RESULT_FILENAME"] = name;
  TextMap variables = job.row_variables;
  variables.update(job.recipe.variables);

  yaml::Document document = *job.recipe.bound;
  name_after_row(document.root, job.row);
  narrow_to_row(document.root, job.row);
  // Apply the edits first, because an edit may change the draft on which the acceptance length depends.
  recipe::apply_edits(document.root, settings.edits, job.findings);
  if (const Result<> settled = settle_acceptance(document.root, setting, job.recipe.settings.cluster, variables);
      !settled) {
    job.findings
        .error(job.row.place, "row-acceptance", "{} must run at a fixed acceptance length, but {}", job.row.label(),
               settled.error().message)
        .help(matrix.is_later_format ? "add its golden curve, or a rule with `curve` or `acceptance_length`" : "");
  }
  if (job.findings.has_errors()) return job;
  const bool is_fixed = inferencex::find_forced_acceptance(document.root) != nullptr;
  const bool asks_for_length = to_lower(job.row.settings().get("SYNTHETIC_ACCEPTANCE")) == "true";
  if (asks_for_length && !is_fixed && matrix.is_later_format && !job.row.is_on("eval-only")) {
    job.findings.warning(job.row.place, "row-acceptance",
                         "{} runs with real acceptance: SYNTHETIC_ACCEPTANCE has no effect in the later format",
                         job.row.label());
  }
  if (is_fixed && job.row.is_on("run-eval")) leave_out_eval(job, variables);
  carry_variables(job.recipe.settings, std::move(variables));
  cross_check(job.row, job.recipe, extent == Extent::whole_item, is_fixed, job.findings);

  compile::Settings edited = job.recipe.settings;
  edited.edits.clear();
  job.compiled = compile::compile(std::move(document), "", edited);
  job.findings.merge(job.compiled.findings());
  return job;
}

RowJob compile_for_any_runner(const matrix::Matrix& matrix, matrix::Row row, const compile::Settings& settings,
                              Extent extent) {
  const yaml::Node none;
  const auto records = matrix.runners.clusters_of(row["runner"].text());
  const std::string runner(matrix::bare_label(row["runner"].text()));
  return compile_row(matrix, std::move(row), records.empty() ? none : *records.front(), settings, runner, extent);
}

}  // namespace srtctl::rows
