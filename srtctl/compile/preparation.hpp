#pragma once

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// What is done before anything serves, and undone at the end: host commands, the model's download and its staging.
void add_preparation(Job& job);

}  // namespace srtctl::compile
