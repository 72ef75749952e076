#pragma once

#include "srtctl/results/read.hpp"

namespace srtctl::results {

/// Writes `benchmark-rollup.json` and `.csv`, as srt-slurm's users know them, into each benchmark's folder. A benchmark
/// without results gets none.
Result<> write_rollups(const plan::Plan& plan, const record::JobDirectory& job, const Results& results);

}  // namespace srtctl::results
