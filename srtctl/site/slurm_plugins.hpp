#pragma once

// Finds out which plugins this cluster's srun has. Slurm queues a job that needs a missing plugin, and the job then
// dies as soon as it has its nodes.

#include "srtctl/plan/plan.hpp"

namespace srtctl::site {

/// All that a command prints, whatever its status.
std::string all_output_of(const Words& argv);

bool has_pyxis();

/// The values that `srun --mpi` takes. Empty if srun does not say.
Words mpi_types();

/// What to do about a missing pyxis.
std::string remedy_for_missing_pyxis();

/// What the steps of a plan ask of srun.
struct PluginNeeds {
  bool pyxis = false;
  TextMap first_step_by_mpi_type;

  void add(const PluginNeeds& more);
};

PluginNeeds plugin_needs_of(const plan::Plan& plan);

/// Fails if srun lacks a plugin that `needs` names.
Result<> check_slurm_plugins(const PluginNeeds& needs);

}  // namespace srtctl::site
