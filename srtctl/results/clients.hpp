#pragma once

// One adapter for each kind of client, from the files that it leaves to points.

#include "srtctl/results/layout.hpp"
#include "srtctl/results/point.hpp"

namespace srtctl::results {

/// The points of one benchmark, without power. Those that it was to measure and did not are there too, as invalid.
std::vector<Point> read_points(const plan::Plan& plan, const plan::Benchmark& benchmark,
                               const record::JobDirectory& job, ResultFiles& files);

/// AIPerf's summary of the benchmark's last run, as AIPerf wrote it. Null if there is none.
Result<Json> read_aiperf_summary(const plan::Benchmark& benchmark, const record::JobDirectory& job);

}  // namespace srtctl::results
