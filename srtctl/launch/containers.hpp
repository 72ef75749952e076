#pragma once

// How a step's container is asked for. A plan describes containers in pyxis's terms, as recipes do: an image, mounts,
// and `container-*` among the srun options. For pyxis these become options of srun. For Apptainer they become a command
// that each task runs.

#include "srtctl/plan/plan.hpp"

namespace srtctl::launch {

/// Changes srun's `options` so that they start the step's container, and gives the command of each task.
Words containerize(const plan::Plan& plan, const plan::Step& step, TextMap& options);

/// The step's variables that the container runtime must find in srun's environment.
TextMap runtime_variables(const plan::Plan& plan, const plan::Step& step);

/// What `launchers/container/keep-task.sh` says about one task.
struct TaskReport {
  enum class Moment { started, ended };
  Moment moment = Moment::started;
  int task = 0;
  int tasks = 0;  // In the whole step.
  std::string node;
  int code = 0;
  std::string_view text_before;  // An unfinished line of the program's own.
};
std::optional<TaskReport> parse_task_report(std::string_view line);

/// The line of a log in which pyxis or Apptainer says why a container did not start. Empty if there is none.
std::string container_failure_reason(const Words& lines);

}  // namespace srtctl::launch
