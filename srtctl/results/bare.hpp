#pragma once

// Bare results have no job around them. `srtctl bench` and the Python sa-bench write such results. There is no plan, so
// the lengths and the GPU count are taken from the names of the files.

#include "srtctl/results/point.hpp"

namespace srtctl::results {

/// Whether `folder`, or its `logs/`, holds such results.
bool has_bare_results(const Path& folder);

Result<std::vector<Point>> read_bare_results(const Path& folder);

}  // namespace srtctl::results
