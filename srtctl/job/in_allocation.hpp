#pragma once

#include "srtctl/job/freeze.hpp"

namespace srtctl::job {

/// Runs the job on the first nodes of this process's allocation, and waits for its end. The allocation is kept. Ctrl-C
/// winds the job down.
Result<record::JobDirectory> run_in_allocation(const Frozen& job);

}  // namespace srtctl::job
