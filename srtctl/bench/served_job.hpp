#pragma once

#include "srtctl/bench/campaign.hpp"

namespace srtctl::bench {

/// Measures a `--serve-only` job. The results go to a new folder in the job's logs, and become the job's points. This
/// must run on the supervisor's node, because power is sampled by that node's clock.
Result<std::vector<record::Point>> run_in_served_job(const plan::Plan& plan, plan::Benchmark benchmark,
                                                     std::FILE* progress);

}  // namespace srtctl::bench
