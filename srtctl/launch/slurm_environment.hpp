#pragma once

// sbatch and srun also take options from variables, and sbatch's variables override a script's directives. These
// functions keep the user's variables from changing a job.

#include "srtctl/plan/plan.hpp"

namespace srtctl::launch {

/// The option that a variable gives sbatch: `mem` for `SBATCH_MEM_PER_NODE`. Empty for any other variable.
std::string option_set_by(std::string_view variable);

/// `environment` without the variables that would override what `plan` asks of sbatch.
TextMap sbatch_environment(TextMap environment, const plan::Plan& plan);
/// `environment` without the variables that would change what srun does with a step.
TextMap srun_environment(TextMap environment);

}  // namespace srtctl::launch
