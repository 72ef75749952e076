#pragma once

#include "srtctl/record/engine_load.hpp"
#include "srtctl/results/point.hpp"

namespace srtctl::results {

/// Says of each point whether prefill or decode was its limit, where both published their queues while it was measured.
void add_bottlenecks(const std::vector<record::EngineLoad>& loads, std::vector<Point>& points);

}  // namespace srtctl::results
