#pragma once

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// The mounts that all containers share. If two mounts have the same target, the later one counts.
std::vector<plan::Mount> job_mounts(Job& job);

}  // namespace srtctl::compile
