#pragma once

// site/ looks at the real cluster from a login node. It writes a first cluster file for `srtctl init`, checks a cluster
// file for `srtctl doctor`, and imports registry images before `apply` submits. Its purpose is to find and do on the
// login node what would otherwise fail or take time while GPUs are allocated.

#include "srtctl/cluster/cluster.hpp"
#include "srtctl/plan/plan.hpp"

namespace srtctl::site {

/// `failed` means that no job can work. `warning` means that some recipes will not work.
BOOST_DEFINE_ENUM_CLASS(Health, ok, warning, failed)

struct CheckResult {
  std::string check;
  Health health = Health::ok;
  std::string detail;
  std::string remedy;
};

/// Whether jobs can be submitted from here with this cluster file. Nothing is submitted.
std::vector<CheckResult> examine(const cluster::Cluster& cluster, const TextMap& environment,
                                 const Path& working_directory);

}  // namespace srtctl::site
