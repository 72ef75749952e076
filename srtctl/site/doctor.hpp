#pragma once

#include "srtctl/cluster/cluster.hpp"
#include "srtctl/plan/plan.hpp"

namespace srtctl::site {

/// `failed`: no job can work. `warning`: some recipes will not.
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
