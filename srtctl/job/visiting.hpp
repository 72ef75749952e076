#pragma once

// Commands that a user runs inside a job, beside the supervisor's steps.

#include "srtctl/plan/plan.hpp"
#include "srtctl/process/child.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::job {

struct Visit {
  std::string step;
  std::string node;  // If empty, the step's first node.
  Words argv;
  bool has_terminal = false;
};

/// Builds the command that runs `visit.argv` with the step's variables. It runs in the step's container if that still
/// exists, and otherwise in a new container that is set up in the same way. The job must be running.
Result<process::Command> command_for(const record::JobDirectory& job, const Visit& visit);

/// Builds the command that runs `argv` on the supervisor's node, outside any container. It keeps this process's folder
/// and environment.
process::Command on_first_node(const plan::Plan& plan, Words argv);

}  // namespace srtctl::job
