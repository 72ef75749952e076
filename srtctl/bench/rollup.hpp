#pragma once

#include "srtctl/plan/plan.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::bench {

/// Writes `benchmark-rollup.json` and `.csv` into the job's logs from its result files. No results, no rollup.
Result<> write_rollups(const plan::Plan& plan, const record::JobDirectory& job);

}  // namespace srtctl::bench
