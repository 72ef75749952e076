#pragma once

#include "srtctl/matrix/matrix.hpp"
#include "srtctl/matrix/row.hpp"

namespace srtctl::inferencex {

/// The variables from which InferenceX's scripts learn the row, without its `additional-settings`. `runner_name` is the
/// machine that takes the job.
TextMap variables_of_row(const matrix::Row& row, const std::string& runner_name, bool is_later_format);

/// Returns the variables that InferenceX's workflow sets for every row. They are its constants, unless `submitter` sets
/// them otherwise, and the project's runtime settings.
TextMap variables_of_workflow(const matrix::Matrix& matrix, const TextMap& submitter, Diagnostics& findings);

}  // namespace srtctl::inferencex
