#pragma once

// Decides which nodes a job has, and which nodes and GPUs each worker gets. A node is identified by its position in the
// allocation.

#include <optional>
#include <vector>

#include "srtctl/recipe/recipe.hpp"

namespace srtctl::compile {

/// A worker's GPUs on one node.
struct Slot {
  int node = 0;
  std::vector<int> gpus;
};

/// One process of a worker. A port that the process does not have is 0.
struct Process : Slot {
  int rank = 0;    // Counted within the worker.
  int number = 0;  // Counted over the whole job.
  int sys = 0;
  int http = 0;
  int bootstrap = 0;
  int kv = 0;
  int nixl = 0;
  int rpc = 0;
};

struct Worker {
  const recipe::Role* role = nullptr;
  int index = 0;
  std::vector<Slot> slots;
  std::vector<Process> processes;  // The engine decides them.

  const Process& leader() const { return processes.front(); }
  bool is(std::string_view role_name) const { return role->name == role_name; }
  bool spans_nodes() const { return slots.size() > 1; }
  int gpu_count() const;
};

struct Layout {
  int node_count = 0;
  int first_group_size = 0;  // The nodes in a heterogeneous job's first group. 0 for any other job.
  std::vector<int> worker_nodes;
  OrderedMap<std::vector<int>> pools;  // The nodes of each service's pool, by the service's name.
  int head = 0;
  int infra = 0;
  int client = 0;
  std::vector<Worker> workers;

  std::optional<int> het_group(int node) const;
  /// The nodes that hold a worker of `role`, or of any role, in order.
  std::vector<int> occupied_nodes(std::string_view role = "") const;
  std::vector<int> all_nodes() const;
  /// The node that `first_decode` or `last_decode` names; `otherwise` for any other placement.
  int node_for(const recipe::Placement& placement, int otherwise) const;
};

int gpus_per_worker(const recipe::Recipe& recipe, const recipe::Role& role);

/// Reports an error and returns nothing if the workers do not fit.
std::optional<Layout> lay_out(const recipe::Recipe& recipe, Diagnostics& diagnostics);

}  // namespace srtctl::compile
