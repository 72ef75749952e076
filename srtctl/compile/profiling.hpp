#pragma once

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

TextMap profiling_environment(const Job& job, const recipe::Role& role);

/// `PROFILE_<ROLE>_START_STEP` and `_STOP_STEP`, where the recipe sets them.
TextMap profiled_steps(const Job& job, const recipe::Role& role);

/// The words that run a worker's process under nsys. Empty if the process is not profiled.
Words nsys_prefix(const Job& job, const Worker& worker, const Process& process);

}  // namespace srtctl::compile
