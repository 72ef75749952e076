#pragma once

// The text that Slurm is given for a plan. These are pure, so `dry-run` shows what a job uses.

#include <string>

#include "srtctl/plan/plan.hpp"

namespace srtctl::launch {

/// How long before its time limit a job is to start winding down. Slurm tells it with SIGUSR1.
Seconds warning_lead(const plan::Plan& plan);

/// The batch script of a job whose directory is made before it can start.
std::string batch_script(const plan::Plan& plan);

/// A batch script that runs `command`, a line of shell, in the plan's allocation.
std::string batch_script(const plan::Plan& plan, std::string_view command);

/// Several jobs may run in one allocation of the user's. Their ids are this, Slurm's id, a dash and a count.
constexpr std::string_view kInAllocation = "alloc-";
/// What Slurm calls the job.
std::string allocation_of(std::string_view job_id);

Words srun_command(const plan::Plan& plan, const plan::Step& step);

/// `path` as `--output` must be given it.
std::string output_pattern(std::string_view path);

/// The option that a variable gives sbatch: `mem` for `SBATCH_MEM_PER_NODE`. Empty for any other variable.
std::string option_set_by(std::string_view variable);

/// `environment` without the variables that would override what `plan` asks of sbatch.
TextMap sbatch_environment(TextMap environment, const plan::Plan& plan);
/// `environment` without the variables that would change what srun does with a step.
TextMap srun_environment(TextMap environment);

}  // namespace srtctl::launch
