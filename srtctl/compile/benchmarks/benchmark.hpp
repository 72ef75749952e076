#pragma once

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// Adds each benchmark with its steps, and the eval that may follow them.
void add_benchmarks(Job& job);

}  // namespace srtctl::compile
