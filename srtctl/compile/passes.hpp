#pragma once

// compile.cpp builds a plan in passes, each of which adds one part of it. These are the passes that no other file
// calls, in the order in which they run. Each pass has a source file of its own.

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// Adds the parts of a plan that launch nothing: its name, the site, and the labels of its results.
void describe_job(Job& job);

/// Adds the steps that run before any server starts, and the steps that undo them: host commands, the model's download
/// and its staging.
void add_preparation(Job& job);

/// Adds each benchmark with its steps, and the eval that may follow them.
void add_benchmarks(Job& job);

/// Lists the metrics pages of the workers and frontends. If the recipe asks for it, the collector records those pages.
void add_engine_metrics(Job& job);

/// Adds the steps for the recipe's GPU profile and for the GPU probe. It changes steps that the other passes have
/// added.
void add_gpu_preparation(Job& job);

}  // namespace srtctl::compile
