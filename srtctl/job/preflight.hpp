#pragma once

// What can be found wrong before anything is submitted.

#include <vector>

#include "srtctl/plan/plan.hpp"

namespace srtctl::job {

/// One error for each path that the job needs and this host, which should see it, does not.
std::vector<Error> missing_paths(const plan::Plan& plan);

}  // namespace srtctl::job
