#pragma once

// Starts a step's container. A plan describes containers in pyxis's terms, as recipes do: an image, mounts, and the
// `container-*` options of srun. With pyxis, those become options of srun. With Apptainer, they become a command that
// each task runs.

#include "srtctl/plan/plan.hpp"

namespace srtctl::launch {

/// Changes srun's `options` so that they start the step's container, and returns the command of each task.
Words containerize(const plan::Plan& plan, const plan::Step& step, TextMap& options);

/// Those variables of the step that the container runtime must find in srun's environment.
TextMap runtime_variables(const plan::Plan& plan, const plan::Step& step);

/// What `launchers/container/keep-task.sh` says about one task.
struct TaskReport {
  enum class Moment { started, ended };
  Moment moment = Moment::started;
  int task = 0;
  int tasks = 0;  // The number of tasks in the whole step.
  std::string node;
  int code = 0;
  std::string_view text_before;  // An unfinished line that the program printed before the report.
};
std::optional<TaskReport> parse_task_report(std::string_view line);

/// The line of a log in which pyxis or Apptainer says why a container did not start. Empty if there is none.
std::string container_failure_reason(const Words& lines);

}  // namespace srtctl::launch
