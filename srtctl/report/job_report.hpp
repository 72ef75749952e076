#pragma once

#include "srtctl/record/job_directory.hpp"

namespace srtctl::report {

/// Writes the job's own `report.html` from its verdict, plan, events, results and power samples.
Result<> write_job_report(const record::JobDirectory& job);

}  // namespace srtctl::report
