#pragma once

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// Adds the steps of the recipe's GPU profile and of the start-up probe. Call it once all other steps are there.
void add_gpu_preparation(Job& job);

}  // namespace srtctl::compile
