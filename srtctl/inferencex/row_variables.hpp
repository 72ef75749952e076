#pragma once

#include "srtctl/matrix/row.hpp"

namespace srtctl::inferencex {

/// The variables from which InferenceX's scripts learn the row. `runner_name` is the machine that takes the job.
Result<TextMap> variables_of_row(const matrix::Row& row, const std::string& runner_name);

}  // namespace srtctl::inferencex
