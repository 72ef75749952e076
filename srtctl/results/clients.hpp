#pragma once

// Each kind of client has an adapter, which turns the files that the client leaves into points.

#include "srtctl/results/layout.hpp"
#include "srtctl/results/point.hpp"

namespace srtctl::results {

/// Reads the points of one benchmark, without power. A point that was planned and not measured is included as invalid.
std::vector<Point> read_points(const plan::Plan& plan, const plan::Benchmark& benchmark,
                               const record::JobDirectory& job, ResultFiles& files);

}  // namespace srtctl::results
