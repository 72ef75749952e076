#pragma once

#include "srtctl/bench/campaign.hpp"
#include "srtctl/bench/statistics.hpp"
#include "srtctl/results/result_file.hpp"

namespace srtctl::bench {

/// The client's verdict on a measured run, with how it was measured.
results::Measurement judge_run(const Campaign& campaign, const Run& run, const Statistics& statistics);

}  // namespace srtctl::bench
