#pragma once

// A sweep may have thousands of jobs, and a login node limits its users' memory. So each job is compressed as soon as
// it is frozen. Beside it stands the little that is needed to check the sweep and to list its items.

#include "srtctl/site/slurm_plugins.hpp"
#include "srtctl/sweep/state.hpp"

namespace srtctl::sweep {

struct PackedJob {
  Item item;  // Without an id.
  bool simulated = false;
  Path output_root;
  std::string clusters;  // As sbatch is given them.
  std::optional<double> most_gpu_hours;
  plan::Site site;
  site::PluginNeeds plugins;
  std::vector<Error> missing_paths;
  std::string bytes;  // What the sweep stores as the item's file.

  job::Frozen unpack() const;
};

/// Whether packing looks for the paths that a job needs. A cluster file that turns preflight off is always obeyed.
enum class PathCheck { skip, look };

PackedJob pack_job(const job::Frozen& frozen, PathCheck paths = PathCheck::skip);
std::vector<PackedJob> pack_jobs(const std::vector<job::Frozen>& jobs, PathCheck paths = PathCheck::skip);

Result<job::Frozen> unpack_job(std::string_view bytes);

/// Labels are left out of it: they only name the results, and a workflow that is run again changes them.
std::string digest_of_plan(Json plan);

/// The build of srtctl, as an item records it.
std::string this_release();

}  // namespace srtctl::sweep
