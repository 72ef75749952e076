#pragma once

#include <vector>

#include "srtctl/plan/plan.hpp"
#include "srtctl/record/job_directory.hpp"
#include "srtctl/record/point.hpp"

namespace srtctl::power {

/// Audits every point from one read of the closed package, and fills in its power figures, reasons and notes. Power
/// makes a point invalid only where telemetry is required. Does nothing if the plan measures no power.
void add_power_to_points(const plan::Plan& plan, const record::JobDirectory& job, std::vector<record::Point>& points);

}  // namespace srtctl::power
