#pragma once

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// The mounts that all containers share. If two mounts have the same target, the later one counts.
std::vector<plan::Mount> job_mounts(Job& job);

/// The host's path for `container_path`, if that path lies in a mount.
std::optional<std::string> host_path_of(const Job& job, std::string_view container_path);

}  // namespace srtctl::compile
