#pragma once

#include "srtctl/bench/campaign.hpp"
#include "srtctl/bench/statistics.hpp"
#include "srtctl/results/result_file.hpp"

namespace srtctl::bench {

/// What the client has found out or chosen since its campaign began.
struct Circumstances {
  bool simulated = false;
  /// The server reports cached tokens for a prompt that it cannot have seen before. A decode worker may count the
  /// tokens that it got from prefill as cached.
  bool overstates_cache = false;
  std::uint32_t seed = 0;
};

/// The client's verdict on a measured run, with how it was measured.
results::Measurement judge_run(const Campaign& campaign, const Circumstances& circumstances, const Run& run,
                               const Statistics& statistics);

}  // namespace srtctl::bench
