#pragma once

// Commands that a user runs inside a job, beside the supervisor's steps.

#include "srtctl/plan/plan.hpp"
#include "srtctl/process/child.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::job {

struct Visit {
  std::string step;
  std::string node;  // Empty: the step's first.
  Words argv;
  bool has_terminal = false;
};

/// What runs `visit.argv` with the step's variables: in its container while that runs, and else in a new one that is
/// set up in the same way. The job must be running.
Result<process::Command> command_for(const record::JobDirectory& job, const Visit& visit);

/// What runs `argv` on the bare node of the job's supervisor, in this folder and with this environment.
process::Command on_first_node(const plan::Plan& plan, Words argv);

/// Becomes `command`, with this process's terminal. It returns only if that fails.
Result<> become(const process::Command& command);

}  // namespace srtctl::job
