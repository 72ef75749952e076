#pragma once

#include <string>
#include <vector>

#include "srtctl/report/front.hpp"

namespace srtctl::report {

// In each of these functions, points with a median TTFT above `max_ttft_ms` are left out of the Pareto fronts.

/// One page that needs no other file and no network.
std::string to_html(const std::vector<ReportedJob>& jobs, std::optional<double> max_ttft_ms = {});
/// Writes one row for each point, and one row for each job without points.
std::string to_csv(const std::vector<ReportedJob>& jobs, std::optional<double> max_ttft_ms = {});
Json to_json(const std::vector<ReportedJob>& jobs, std::optional<double> max_ttft_ms = {});

Json to_json(const std::vector<Front>& fronts);

}  // namespace srtctl::report
