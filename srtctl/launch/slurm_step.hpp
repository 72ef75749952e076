#pragma once

// One run of srun. What srun and the tasks print on standard error is turned into the calls of a step's handlers.

#include "srtctl/launch/terminator.hpp"

namespace srtctl::launch {

/// Runs `srun`, which starts `step`. If `early_log` is given, it takes the place of the step's log for what is printed
/// before the step's programs have started.
Result<std::unique_ptr<Launched>> start_slurm_step(EventLoop& loop, Terminator& terminator, const plan::Plan& plan,
                                                   const plan::Step& step, const process::Command& srun,
                                                   StepHandlers handlers, std::string early_log);

}  // namespace srtctl::launch
