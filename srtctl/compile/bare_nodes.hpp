#pragma once

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// For a job without containers, converts each step's paths to host paths, by that step's mounts. Call this once all
/// steps have been added.
void settle_on_bare_nodes(Job& job);

/// Converts the paths in a file that the job writes, such as an engine's configuration.
void use_host_paths(const Job& job, yaml::Node& content);

}  // namespace srtctl::compile
