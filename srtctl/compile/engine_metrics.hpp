#pragma once

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// Has the collector record the engines' and frontends' own metrics, with or without power. Call it once their steps
/// and the benchmark's are there.
void add_engine_metrics(Job& job);

}  // namespace srtctl::compile
