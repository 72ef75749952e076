#pragma once

// Which nodes a job has, and which of them and of their GPUs each worker gets. A node is its position in the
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

/// One launched piece of a worker. A port that it does not have is 0.
struct Process : Slot {
  int rank = 0;    // Within its worker.
  int number = 0;  // Over the whole job.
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
  int first_group_size = 0;  // Of a heterogeneous job; else 0.
  std::vector<int> worker_nodes;
  OrderedMap<std::vector<int>> pools;  // By the name of the service that reserved them.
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

/// Nothing, and an error, if the workers do not fit.
std::optional<Layout> lay_out(const recipe::Recipe& recipe, Diagnostics& diagnostics);

}  // namespace srtctl::compile
