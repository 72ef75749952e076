#pragma once

// What this cluster's srun can do. A job that asks for more is queued all the same, and dies once it has its nodes.

#include <vector>

#include "srtctl/plan/plan.hpp"

namespace srtctl::site {

/// All that a command prints, whatever its status.
std::string all_output_of(const Words& argv);

bool has_pyxis();

/// The values that `srun --mpi` takes. Empty if srun does not say.
Words mpi_types();

/// The runtime that this host shows: pyxis, else Apptainer, else none.
plan::ContainerRuntime detect_container_runtime();

/// What to do about a missing pyxis.
std::string remedy_for_missing_pyxis();

/// Fails if a step of these plans needs a plugin that srun lacks.
Result<> check_slurm_plugins(const std::vector<const plan::Plan*>& plans);

}  // namespace srtctl::site
