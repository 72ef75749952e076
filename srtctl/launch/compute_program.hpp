#pragma once

// Chooses the srtctl binary for the compute nodes, whose architecture may differ from the login node's.

#include "srtctl/plan/plan.hpp"

namespace srtctl::launch {

/// The architecture of an executable, as `uname -m` names it. Empty if srtctl does not know that architecture.
std::string architecture_of(const Path& program);

std::string compute_architecture(const plan::Site& site);

/// The srtctl that can run on the compute nodes: this one, or the one that the cluster file names.
Result<Path> compute_program(const plan::Site& site);

}  // namespace srtctl::launch
