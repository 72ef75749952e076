#pragma once

#include <string>
#include <vector>

#include "srtctl/report/front.hpp"

namespace srtctl::report {

// `max_ttft_ms` limits the Pareto fronts.

/// One page that needs no other file and no network.
std::string to_html(const std::vector<ReportedJob>& jobs, std::optional<double> max_ttft_ms = {});
/// A row for each point, and one for a job that has none.
std::string to_csv(const std::vector<ReportedJob>& jobs, std::optional<double> max_ttft_ms = {});
Json to_json(const std::vector<ReportedJob>& jobs, std::optional<double> max_ttft_ms = {});

Json to_json(const std::vector<Front>& fronts);

}  // namespace srtctl::report
