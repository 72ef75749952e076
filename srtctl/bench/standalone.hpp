#pragma once

#include "srtctl/bench/campaign.hpp"

namespace srtctl::bench {

/// Runs a benchmark outside any job. Text prompts are prepared with this machine's `python3`. No earlier result is
/// overwritten.
Result<std::vector<record::Point>> run_standalone(Campaign campaign);

/// Measures a `--serve-only` job. The results go to a new folder in the job's logs, and become the job's points. This
/// must run on the supervisor's node, because power is sampled by that node's clock.
Result<std::vector<record::Point>> run_in_served_job(const plan::Plan& plan, plan::Benchmark benchmark,
                                                     std::FILE* progress);

/// If a job's custom command started this benchmark, makes the campaign write the windows and results that the job
/// expects.
Result<> join_surrounding_job(Campaign& campaign, const TextMap& environment);

/// Parses `4x8x16` or `4,8,16`.
Result<std::vector<int>> parse_concurrencies(std::string_view text);

}  // namespace srtctl::bench
