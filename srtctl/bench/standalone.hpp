#pragma once

#include "srtctl/bench/campaign.hpp"

namespace srtctl::bench {

/// Runs a benchmark outside any job. Text prompts are prepared with this machine's `python3`. No earlier result is
/// overwritten.
Result<std::vector<record::Point>> run_standalone(Campaign campaign);

/// If a job's custom command started this benchmark, makes the campaign write the windows and results that the job
/// expects.
Result<> join_surrounding_job(Campaign& campaign, const TextMap& environment);

/// Parses `4x8x16` or `4,8,16`.
Result<std::vector<int>> parse_concurrencies(std::string_view text);

}  // namespace srtctl::bench
