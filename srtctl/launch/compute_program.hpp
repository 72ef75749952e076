#pragma once

// The login node and the compute nodes may be of different architectures.

#include "srtctl/plan/plan.hpp"

namespace srtctl::launch {

/// The architecture of an executable, as `uname -m` names it; empty if it is none that we know.
std::string architecture_of(const Path& program);

std::string compute_architecture(const plan::Site& site);

/// The srtctl that can run on the compute nodes: this one, or the one that the cluster file names.
Result<Path> compute_program(const plan::Site& site);

}  // namespace srtctl::launch
