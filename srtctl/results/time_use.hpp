#pragma once

#include "srtctl/results/read.hpp"

namespace srtctl::results {

/// Splits the whole time of a job that has ended into its uses. If a benchmark's `points` give no duration, all its
/// time counts as measurement.
record::GpuHours gpu_hours_of(const plan::Plan& plan, const record::Verdict& verdict,
                              const std::vector<record::Event>& events, const std::vector<Point>& points);

/// Returns the split in the verdict. A verdict of an earlier release has none, so the split is then made from the job's
/// directory.
record::GpuHours recall_gpu_hours(const record::JobDirectory& job, const record::Verdict& verdict);

}  // namespace srtctl::results
