#pragma once

// These functions add the findings of the power audit and of the start-up probe to a job's points.

#include "srtctl/plan/plan.hpp"
#include "srtctl/power/audit/job_audit.hpp"
#include "srtctl/results/point.hpp"

namespace srtctl::results {

/// Gives each point its power figures, reasons and notes. Missing power makes a point invalid only where telemetry is
/// required. Returns why the package as a whole may not be published.
Words add_power(const plan::Plan& plan, const Result<power::JobAudit>& audit, std::vector<Point>& points);

/// Notes on every point which GPUs were slow in the start-up probe.
void add_probe_notes(const record::JobDirectory& job, std::vector<Point>& points);

}  // namespace srtctl::results
