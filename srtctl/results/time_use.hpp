#pragma once

#include "srtctl/results/read.hpp"

namespace srtctl::results {

/// Splits all the time of a job that has ended. A benchmark whose `points` give no duration counts as measurement.
record::GpuHours gpu_hours_of(const plan::Plan& plan, const record::Verdict& verdict,
                              const std::vector<record::Event>& events, const std::vector<Point>& points);

/// The split that the verdict has. One of an earlier release has none, so it is made from the job's directory.
record::GpuHours recall_gpu_hours(const record::JobDirectory& job, const record::Verdict& verdict);

}  // namespace srtctl::results
