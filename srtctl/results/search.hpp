#pragma once

// The search for the highest concurrency that meets a service-level objective: which probe comes next, and what the
// probes so far have shown. It doubles the concurrency until a probe misses, bisects, and measures the boundary again.

#include "srtctl/plan/benchmark.hpp"

namespace srtctl::results {

constexpr std::string_view kSearchFile = "search.json";
constexpr std::size_t kMostProbes = 14;

/// Returns the concurrency to probe next, or nothing if the search is over.
std::optional<int> next_probe(const plan::Search& search);

/// The highest concurrency that met the target in all its probes, below every one that missed it.
std::optional<int> best_concurrency(const plan::Search& search);

/// What the search has found, in a sentence or two.
std::string describe(const plan::Search& search);

Result<> write_search(const Path& folder, const plan::Search& search, bool simulated);
Result<plan::Search> read_search(const Path& folder);

}  // namespace srtctl::results
