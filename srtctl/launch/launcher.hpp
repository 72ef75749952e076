#pragma once

// launch/ starts the steps of a plan, and is the only folder that knows how. The supervisor in job/ sees just the
// Launcher interface below. One implementation calls srun, with pyxis or Apptainer. The other starts local processes
// for `srtctl run`. `dry-run` prints its commands with the same functions, and sweep/ talks to Slurm's queue through
// slurm_queue.hpp.

#include <functional>
#include <memory>
#include <string>

#include "srtctl/plan/plan.hpp"
#include "srtctl/process/child.hpp"

namespace srtctl::launch {

struct TaskEnd {
  std::string node;  // Empty if the launcher cannot tell which node it was.
  int code = 0;
  std::string how;                    // "exited with status 3".
  bool in_container_runtime = false;  // The container failed, so the program never ran.
  bool lacked_controller = false;     // The step never started, because the scheduler did not answer.
};

struct StepHandlers {
  /// Called when a task has failed, or when a daemon's task has ended with any status. The step's other tasks may still
  /// run.
  std::function<void(const TaskEnd&)> on_task_lost;
  /// Called when all tasks have ended. The argument is the first task that was lost, if any. The callback may destroy
  /// the Launched.
  std::function<void(const TaskEnd&)> on_end;
  /// Gets the standard output of a step that has no log.
  process::BytesHandler on_line;
  // These two are called only for a step with an image, because its container runtime takes time before and after its
  // program.
  Callback on_programs_started;
  Callback on_programs_ended;
};

/// A running step. Destroying the object kills the step.
class Launched {
 public:
  virtual ~Launched() = default;

  /// Sends SIGTERM to every process of every task.
  virtual void terminate() = 0;
  /// Sends SIGKILL to every process of every task, but lets a container runtime clean up afterwards.
  virtual void kill_programs() { kill(); }
  /// If this process dies, the step then gets SIGTERM and its grace period, and not SIGKILL. Call this once the step's
  /// tasks run.
  virtual void outlive_supervisor() {}
  /// Ends the step at once. `on_end` follows soon, even if a node no longer answers.
  virtual void kill() = 0;
};

/// The nodes of one job, and the way to start steps on them.
class Launcher {
 public:
  virtual ~Launcher() = default;

  /// The nodes, in the order of the allocation. An address may be empty until the node's agent reports it.
  virtual const std::vector<plan::Host>& hosts() const = 0;
  /// Whether the nodes are all this machine.
  virtual bool is_local() const = 0;

  /// `step.name` must differ from those of all earlier steps.
  virtual Result<std::unique_ptr<Launched>> start(const plan::Plan& plan, const plan::Step& step,
                                                  StepHandlers handlers) = 0;
};

/// Whether Slurm or srtctl wrote this line of a step's log, and not the step's program.
bool is_launchers_line(std::string_view line);

/// A launcher for the first `nodes` nodes of the allocation in which this process runs. The allocation may be the
/// user's own, with more nodes than the job needs. The job neither checks nor watches those.
Result<std::unique_ptr<Launcher>> slurm_launcher(EventLoop& loop, int nodes);

/// A launcher that runs all nodes of `plan` on this machine. Each node gets a loopback address that no other run has.
Result<std::unique_ptr<Launcher>> local_launcher(EventLoop& loop, const plan::Plan& plan);

}  // namespace srtctl::launch
