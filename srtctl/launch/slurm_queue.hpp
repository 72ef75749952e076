#pragma once

// Slurm's controller, as a login node talks to it.

#include <map>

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

/// The jobs of the user who owns `folder`, with those that have ended lately, from one squeue call.
Result<Queue> read_queue(const Path& folder);

/// How many nodes a partition has, in any state; 0 if Slurm does not say. No name means the default partition.
int size_of_partition(const std::string& name);

/// The final state of a job that the queue has forgotten; empty where the site keeps no accounts.
std::string accounted_state(const std::string& job_id);

/// The output of one of Slurm's commands.
Result<std::string> ask_slurm(Words argv);

Result<> require_sbatch();

/// Submits `script`, held, and gives the job's id. It will start only after the job `after`, if that is set, has ended.
Result<std::string> submit_held(const Path& script, const std::string& after, const Path& directory,
                                const TextMap& environment);

/// Whether sbatch would take the plan's directives.
Result<> test_submission(const plan::Plan& plan, const TextMap& environment);

/// Whether a failure of sbatch leaves it open whether the job was queued, and is worth another try.
bool is_controller_trouble(const Error& error);

Result<> release_jobs(const Words& ids);
Result<> cancel_jobs(const Words& ids);
/// Changes a field of pending jobs: "ExcNodeList=node7".
Result<> update_jobs(const Words& ids, const std::string& assignment);
/// Makes a pending job wait for the end of the job `after`, or for none if that is empty.
Result<> make_wait_for(const std::string& id, const std::string& after);

}  // namespace srtctl::launch
