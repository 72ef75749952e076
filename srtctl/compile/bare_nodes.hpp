#pragma once

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// Gives a job that has no containers the host's paths, each step by its own mounts. Call it once all steps are there.
void settle_on_bare_nodes(Job& job);

/// The same for the texts of a file that the job writes, such as an engine's configuration.
void use_host_paths(const Job& job, yaml::Node& content);

}  // namespace srtctl::compile
