#pragma once

// From rows to jobs that can be submitted.

#include "srtctl/gate/row_recipe.hpp"

namespace srtctl::gate {

struct RowJob {
  matrix::Row row;
  matrix::RecipeReference reference;
  compile::Settings settings;
  compile::Compilation compiled;  // Without a variant if the row has no usable recipe.
  Diagnostics findings;

  const plan::Plan* plan() const;
};

/// Compiles the row with its environment, which the plan then carries: the jobs of a sweep share the submitter's.
RowJob job_of_row(const matrix::Project& project, matrix::Row row, const yaml::Node& record,
                  const compile::Settings& settings, const std::string& runner_name);

}  // namespace srtctl::gate
