#pragma once

#include "srtctl/bench/statistics.hpp"
#include "srtctl/record/result.hpp"

namespace srtctl::bench {

/// The client's verdict on a measured run, with how it was measured.
record::Measurement judge_run(const Settings& settings, bool simulated, int concurrency, const Run& run,
                              const Statistics& statistics);

}  // namespace srtctl::bench
