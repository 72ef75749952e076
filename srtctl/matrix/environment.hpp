#pragma once

#include "srtctl/matrix/row.hpp"

namespace srtctl::matrix {

/// The variables from which InferenceX's scripts learn the row. `runner_name` is the machine that takes the job.
Result<TextMap> environment_of(const Row& row, const std::string& runner_name);

}  // namespace srtctl::matrix
