#pragma once

// A sweep may have thousands of jobs, and a login node limits its users' memory. So each job is compressed as soon as
// it is frozen. Only the few facts that are needed to check the sweep and to list its items stay uncompressed.

#include "srtctl/site/slurm_plugins.hpp"
#include "srtctl/sweep/state.hpp"

namespace srtctl::sweep {

struct PackedJob {
  Item item;  // The item has no id yet.
  bool simulated = false;
  Path output_root;
  std::string clusters;  // The value of sbatch's --clusters.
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
std::vector<job::ServerKey> servers_of(const std::vector<PackedJob>& jobs);

/// The digest leaves out the labels. They only name the results, and they change when a workflow is run again.
std::string digest_of_plan(Json plan);

/// The build of srtctl, as an item records it.
std::string this_release();

}  // namespace srtctl::sweep
