#pragma once

// What Slurm says about a cluster, and a cluster file made from that.

#include <optional>
#include <string>
#include <vector>

#include "srtctl/base/result.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::site {

/// Of a partition with several kinds of node, the kind that it has most of among those with GPUs.
struct Partition {
  std::string name;
  bool is_default = false;
  std::string time_limit;
  int nodes = 0;
  int gpus_per_node = 0;
  std::string gpu_type;
  std::string node_list;
};

Result<std::vector<Partition>> list_partitions();

/// As `uname -m` names it; empty if Slurm does not say.
std::string architecture_of(const Partition& partition);

/// The text of a cluster file for `wanted`, or, if that is empty, for the partition that best suits GPU jobs.
Result<std::string> propose_cluster_file(const std::string& wanted);

}  // namespace srtctl::site
