#pragma once

// This folder turns the rows of the matrix into compiled jobs. `matrix apply` submits what compile_row() gives, and
// `ci` compares what it gives before and after a change, so the check sees exactly what would run.

#include "srtctl/rows/row_recipe.hpp"

namespace srtctl::rows {

struct RowJob {
  matrix::Row row;
  RowRecipe recipe;
  TextMap row_variables;          // Those of the carried variables that only describe the row to its client.
  compile::Compilation compiled;  // Without a variant if the row has no usable recipe.
  Diagnostics findings;

  const plan::Plan* plan() const;
};

/// `sole_row` is all that is submitted, as in a workflow, which has then named its results already.
/// `whole_item` is a row that holds all the concurrencies of its item, so its recipe should list just those.
enum class Extent { some_points, sole_row, whole_item };

/// Compiles the row with the variables that InferenceX's workflow would set for it. The plan carries them, since the
/// jobs of a sweep share the submitter's environment. `record` is that of the row's cluster, or a null.
RowJob compile_row(const matrix::Matrix& matrix, matrix::Row row, const yaml::Node& record,
                   const compile::Settings& settings, const std::string& runner_name, Extent extent);

}  // namespace srtctl::rows
