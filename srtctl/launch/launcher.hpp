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
  std::string node;  // Empty where the launcher cannot tell.
  int code = 0;
  std::string how;                    // "exited with status 3".
  bool in_container_runtime = false;  // Its container failed, and its program never ran.
  bool lacked_controller = false;     // It never began, since the scheduler did not answer.
};

struct StepHandlers {
  /// One task has failed, or a daemon's has ended with any code. The step's other tasks may still run.
  std::function<void(const TaskEnd&)> on_task_lost;
  /// All tasks have ended; the argument is the first that was lost, if any. It may destroy the Launched.
  std::function<void(const TaskEnd&)> on_end;
  /// Standard output, for a step that has no log.
  process::BytesHandler on_line;
  // These two are called only for a step with an image, whose container runtime works before and after its program.
  Callback on_programs_started;
  Callback on_programs_ended;
};

/// A running step. Destroying it kills it.
class Launched {
 public:
  virtual ~Launched() = default;

  /// SIGTERM to every process of every task.
  virtual void terminate() = 0;
  /// SIGKILL to the same. A container runtime is left to clean up after them.
  virtual void kill_programs() { kill(); }
  /// Has it get SIGTERM and its grace, and not SIGKILL, if this process dies. To be called once its tasks run.
  virtual void outlive_supervisor() {}
  /// Ends it without grace. `on_end` follows soon, even if a node no longer answers.
  virtual void kill() = 0;
};

/// The nodes of one job, and the way to start steps on them.
class Launcher {
 public:
  virtual ~Launcher() = default;

  /// In the order of the allocation. An address may be empty until the node's agent reports it.
  virtual const std::vector<plan::Host>& hosts() const = 0;
  /// Whether the nodes are all this machine.
  virtual bool is_local() const = 0;

  /// `step.name` must differ from those of all earlier steps.
  virtual Result<std::unique_ptr<Launched>> start(const plan::Plan& plan, const plan::Step& step,
                                                  StepHandlers handlers) = 0;
};

/// Whether a line of a step's log is Slurm's or ours, and not the program's.
bool is_launchers_line(std::string_view line);

/// The allocation that this process is the batch script of.
Result<std::unique_ptr<Launcher>> slurm_launcher(EventLoop& loop);

/// This machine, standing in for the nodes of `plan`, each on a loopback address that no other run has.
Result<std::unique_ptr<Launcher>> local_launcher(EventLoop& loop, const plan::Plan& plan);

}  // namespace srtctl::launch
