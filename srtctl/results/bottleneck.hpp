#pragma once

#include "srtctl/record/engine_load.hpp"
#include "srtctl/results/point.hpp"

namespace srtctl::results {

/// Notes on each point whether prefill or decode was its limit. That needs both roles to have published their queues
/// while the point was measured.
void add_bottlenecks(const std::vector<record::EngineLoad>& loads, std::vector<Point>& points);

}  // namespace srtctl::results
