#pragma once

// Builds the batch script and the srun lines for a plan. These functions are pure, so `dry-run` shows exactly what a
// job uses.

#include <string>

#include "srtctl/plan/plan.hpp"

namespace srtctl::launch {

/// How long before its time limit a job must start to wind down. Slurm sends SIGUSR1 at that moment.
Seconds warning_lead(const plan::Plan& plan);

/// The batch script of a job whose directory is made before it can start.
std::string batch_script(const plan::Plan& plan);

/// A batch script that runs `command`, a line of shell, in the plan's allocation.
std::string batch_script(const plan::Plan& plan, std::string_view command);

/// Several jobs may run in one allocation from salloc. Each job's id is this prefix, Slurm's id, a dash and a count.
constexpr std::string_view kInAllocation = "alloc-";

Words srun_command(const plan::Plan& plan, const plan::Step& step);

/// Escapes `path` for `--output`, in which Slurm expands patterns.
std::string output_pattern(std::string_view path);

}  // namespace srtctl::launch
