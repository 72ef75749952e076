#pragma once

// rows/ turns the rows of the matrix into compiled jobs. It finds each row's recipe, and does to that recipe what
// InferenceX's launcher scripts would do. `matrix apply` submits what compile_row() returns. `ci` compares what it
// returns before and after a change, so the check sees exactly what would run.

#include "srtctl/rows/row_recipe.hpp"

namespace srtctl::rows {

struct RowJob {
  matrix::Row row;
  RowRecipe recipe;
  TextMap row_variables;          // The carried variables that only describe the row to its client.
  compile::Compilation compiled;  // It has no variant if the row has no usable recipe.
  Diagnostics findings;

  const plan::Plan* plan() const;
};

/// `sole_row` means that only this row is submitted, as in a workflow, which has then named the results already.
/// `whole_item` means that the row has all the concurrencies of its item, so its recipe should list exactly those.
enum class Extent { some_points, sole_row, whole_item };

/// Compiles the row with the variables that InferenceX's workflow would set for it. The plan carries those variables,
/// because all jobs of a sweep share the submitter's environment. `record` is the record of the row's cluster, or a
/// null.
RowJob compile_row(const matrix::Matrix& matrix, matrix::Row row, const yaml::Node& record,
                   const compile::Settings& settings, const std::string& runner_name, Extent extent);

/// Compiles the row for the first cluster that can run it, as if its label were the runner.
RowJob compile_for_any_runner(const matrix::Matrix& matrix, matrix::Row row, const compile::Settings& settings,
                              Extent extent);

}  // namespace srtctl::rows
