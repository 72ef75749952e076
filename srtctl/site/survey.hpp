#pragma once

// What Slurm says about a cluster, and a cluster file made from that.

#include <optional>
#include <string>

#include "srtctl/launch/slurm_queue.hpp"

namespace srtctl::site {

/// A member is empty if Slurm's output does not reveal it.
struct GpuInventory {
  bool has_gpus = false;
  std::optional<int> per_node;
  std::string type;
};

/// Parses a node's generic resources as sinfo shows them: `gpu:h100:8(S:0-1),nic:4`.
GpuInventory read_gpu_inventory(std::string_view resources);

/// As `uname -m` names it; empty if Slurm does not say.
std::string architecture_of(const launch::Partition& partition);

/// The text of a cluster file for `wanted`, or, if that is empty, for the partition that best suits GPU jobs.
Result<std::string> propose_cluster_file(const std::string& wanted);

}  // namespace srtctl::site
