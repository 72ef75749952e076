#pragma once

// Slurm's controller, as a login node talks to it.

#include <map>

#include "srtctl/launch/refusals.hpp"
#include "srtctl/plan/plan.hpp"

namespace srtctl::launch {

struct QueuedJob {
  std::string id;
  std::string state;  // "PENDING", "RUNNING", "COMPLETED".
  std::string reason;
  std::string elapsed;
  std::string nodes;
  std::string script;

  bool is_pending() const { return state == "PENDING"; }
  /// Whether its script is still to run, or running.
  bool is_active() const;
};

/// By id.
using Queue = std::map<std::string, QueuedJob, std::less<>>;

struct Partition {
  std::string name;
  bool is_default = false;
  std::string time_limit;         // As sinfo writes it.
  std::optional<int> most_nodes;  // Of one job.
  Words nodes;
  Words nodes_out_of_service;
};

/// Job ids mean something only together with their cluster.
struct Controller {
  std::string cluster;  // Empty: the one that this machine belongs to.

  /// The output of one of Slurm's commands.
  Result<std::string> ask(Words argv) const;

  /// The cluster's name and its controller's host, by which it is told from another that shares a file system.
  Result<std::string> identity() const;
  /// The jobs of the user who owns `folder`, with those that have ended lately, from one squeue call.
  Result<Queue> read_queue(const Path& folder) const;
  /// None if Slurm does not say.
  std::vector<Partition> partitions() const;
  /// The final state of a job that the queue has forgotten; empty where the site keeps no accounts.
  std::string accounted_state(const std::string& job_id) const;

  /// Submits `script`, the batch script of `plan`, held. `options` are further ones for sbatch.
  Answer submit_held(const plan::Plan& plan, const Path& script, Words options, const Path& directory,
                     const TextMap& environment) const;

  // None of these fails for a job that has started or ended meanwhile.
  Result<> hold(const Words& ids) const;
  Result<> release(const Words& ids) const;
  Result<> cancel(const Words& ids) const;
  /// Changes a field of pending jobs: "ExcNodeList=node7".
  Result<> update(const Words& ids, const std::string& assignment) const;
};

/// The output of one of Slurm's commands on this machine's cluster.
inline Result<std::string> ask_slurm(Words argv) { return Controller{}.ask(std::move(argv)); }

Result<> require_sbatch();
/// Whether sbatch would take the plan's directives.
Result<> test_submission(const plan::Plan& plan, const TextMap& environment);

}  // namespace srtctl::launch
