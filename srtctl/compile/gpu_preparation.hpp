#pragma once

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// Adds the steps for the recipe's GPU profile and for the GPU probe. Call this once all other steps have been added.
void add_gpu_preparation(Job& job);

}  // namespace srtctl::compile
