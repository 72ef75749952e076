#pragma once

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// Adds the steps that run before any server starts, and the steps that undo them: host commands, the model's download
/// and its staging.
void add_preparation(Job& job);

}  // namespace srtctl::compile
