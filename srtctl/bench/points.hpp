#pragma once

#include <vector>

#include "srtctl/plan/plan.hpp"
#include "srtctl/record/job_directory.hpp"
#include "srtctl/record/point.hpp"

namespace srtctl::bench {

/// One point for each concurrency that the job was to measure, from what is on disk, so also after a crash. Power is
/// not looked at. A benchmark that marked no windows, and of which no telemetry expects any, has no points.
std::vector<record::Point> read_points(const plan::Plan& plan, const record::JobDirectory& job);

record::Point unmeasured_point(int concurrency);

}  // namespace srtctl::bench
