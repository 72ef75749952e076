#pragma once

#include "srtctl/bench/campaign.hpp"

namespace srtctl::bench {

/// Runs a benchmark outside any job: text prompts are prepared here, with this machine's `python3`, and no earlier
/// result is overwritten.
Result<std::vector<record::Point>> run_standalone(Campaign campaign);

/// Where the benchmark is a job's custom command, makes its windows and results those that the job expects.
Result<> join_surrounding_job(Campaign& campaign, const TextMap& environment);

/// `4x8x16`, or the same with commas.
Result<std::vector<int>> parse_concurrencies(std::string_view text);

}  // namespace srtctl::bench
