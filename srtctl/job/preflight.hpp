#pragma once

// What can be found wrong before anything is submitted.

#include <vector>

#include "srtctl/plan/plan.hpp"

namespace srtctl::job {

/// One error for each path that the job needs and this host, which should see it, does not.
std::vector<Error> missing_paths(const plan::Plan& plan);

/// The srtctl that can run on the plan's compute nodes: this one, or the one that the cluster file names.
Result<Path> compute_program(const plan::Plan& plan);

}  // namespace srtctl::job
