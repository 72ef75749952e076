#pragma once

#include "srtctl/report/job.hpp"

namespace srtctl::report {

/// Every job at or below `paths`, once each: job directories, bundles, and folders of results. Fails if a path has
/// none.
Result<std::vector<ReportedJob>> read_jobs(const Words& paths);

}  // namespace srtctl::report
