#pragma once

#include <string>
#include <vector>

#include "srtctl/report/job.hpp"

namespace srtctl::report {

/// One page that needs no other file and no network.
std::string to_html(const std::vector<ReportedJob>& jobs);
/// A row for each point, and one for a job that has none.
std::string to_csv(const std::vector<ReportedJob>& jobs);
Json to_json(const std::vector<ReportedJob>& jobs);

}  // namespace srtctl::report
