#pragma once

// Results without a job around them: those of `srtctl bench`, and of the Python sa-bench. With no plan to ask, the
// lengths and the GPU count are taken from the names of their files.

#include "srtctl/results/point.hpp"

namespace srtctl::results {

/// Whether `folder`, or its `logs/`, holds such results.
bool has_bare_results(const Path& folder);

Result<std::vector<Point>> read_bare_results(const Path& folder);

}  // namespace srtctl::results
