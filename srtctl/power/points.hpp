#pragma once

#include <vector>

#include "srtctl/plan/plan.hpp"
#include "srtctl/record/job_directory.hpp"
#include "srtctl/record/point.hpp"

namespace srtctl::power {

/// Audits every point from one read of the closed package, and fills in its power figures, reasons and notes. Power
/// makes a point invalid only where telemetry is required. The start-up probe's stragglers become notes too.
void add_power_to_points(const plan::Plan& plan, const record::JobDirectory& job, std::vector<record::Point>& points);

}  // namespace srtctl::power
