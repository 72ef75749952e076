#pragma once

// What can be found wrong before anything is submitted.

#include <vector>

#include "srtctl/plan/plan.hpp"

namespace srtctl::job {

/// Returns one error for each needed path that this host should see and does not. It also returns one for each image
/// file that the container runtime would refuse.
std::vector<Error> missing_paths(const plan::Plan& plan);

/// Whether the job's directory can be made, and Slurm can write to it.
Result<> check_output_folder(const plan::Plan& plan);

}  // namespace srtctl::job
