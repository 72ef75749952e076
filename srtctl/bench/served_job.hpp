#pragma once

#include "srtctl/bench/campaign.hpp"
#include "srtctl/plan/plan.hpp"

namespace srtctl::bench {

/// Measures a job that serves until it is stopped. The results go to a new folder in its logs, and are marked as its
/// points. This must run on the node of the job's supervisor, by whose clock power is sampled.
Result<std::vector<record::Point>> run_in_served_job(const plan::Plan& plan, plan::Benchmark benchmark,
                                                     std::FILE* progress);

}  // namespace srtctl::bench
