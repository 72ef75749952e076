#pragma once

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// The mounts that all containers share. Of two on one path the later counts.
std::vector<plan::Mount> job_mounts(Job& job);

/// The path on the host of one in a container, if it lies in a mount.
std::optional<std::string> host_path_of(const Job& job, std::string_view container_path);

}  // namespace srtctl::compile
