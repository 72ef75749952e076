#pragma once

// The commands with which a login node talks to Slurm's controller.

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
  /// Whether the job's script is running, or is still to run.
  bool is_active() const;
};

/// The jobs by their ids.
using Queue = std::map<std::string, QueuedJob, std::less<>>;

struct Partition {
  std::string name;
  bool is_default = false;
  std::string time_limit;         // As sinfo writes it.
  std::optional<int> most_nodes;  // The most nodes that one job may have.
  Words nodes;
  Words nodes_out_of_service;
  TextMap node_by_resources;  // One node for each set of generic resources, which is written as sinfo writes it.
};

/// Whether a list includes the partitions that Slurm hides from the user. A job may still name one of them.
enum class Hidden { left_out, included };

/// The controller of one cluster. A job id is meaningful only together with its cluster.
struct Controller {
  std::string cluster;  // Empty for the cluster that this machine belongs to.

  /// The output of one of Slurm's commands.
  Result<std::string> ask(Words argv) const;

  /// The settings that `scontrol show config` shows, if their values are single words.
  Result<TextMap> settings() const;
  /// The cluster's name and its controller's host. They distinguish the cluster from another that shares the file
  /// system.
  Result<std::string> identity() const;
  /// Lists the jobs of the user who owns `folder`, with one squeue call. Jobs that ended recently are included.
  Result<Queue> read_queue(const Path& folder) const;
  Result<std::vector<Partition>> partitions(Hidden hidden = Hidden::included) const;
  /// The final state of a job that has left the queue. Empty if the site has no accounting.
  std::string accounted_state(const std::string& job_id) const;

  /// Submits `script`, the batch script of `plan`, as a held job. `options` are further options for sbatch.
  Answer submit_held(const plan::Plan& plan, const Path& script, Words options, const Path& directory,
                     const TextMap& environment) const;

  // None of these functions fails if a job has started or ended meanwhile.
  Result<> hold(const Words& ids) const;
  Result<> release(const Words& ids) const;
  Result<> cancel(const Words& ids) const;
  /// Changes a field of pending jobs: "ExcNodeList=node7".
  Result<> update(const Words& ids, const std::string& assignment) const;
};

Result<> require_sbatch();
/// Whether sbatch would take the plan's directives.
Result<> test_submission(const plan::Plan& plan, const TextMap& environment);

}  // namespace srtctl::launch
