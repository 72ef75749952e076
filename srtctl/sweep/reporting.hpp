#pragma once

// What only a sweep knows about the jobs in a report.

#include "srtctl/report/job.hpp"
#include "srtctl/sweep/progress.hpp"

namespace srtctl::sweep {

/// Like report::read_jobs(), and also marks the jobs whose recipe has changed since they ran.
Result<std::vector<report::ReportedJob>> read_reported_jobs(const Words& paths);

/// Those of `jobs` that have ended and can be read.
std::vector<report::ReportedJob> report_on(const std::vector<JobView>& jobs, std::size_t most_power_samples = 0);

}  // namespace srtctl::sweep
