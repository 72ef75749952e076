#pragma once

#include "srtctl/plan/benchmark.hpp"

namespace srtctl::bench {

/// Fails on values that no run can have, or that are past the client's limits.
Result<> check_benchmark(const plan::Benchmark& benchmark);

/// Also fails if this process lacks the descriptors, the ports or the memory for the largest point. It first raises the
/// limit on descriptors.
Result<> check_runnable(const plan::Benchmark& benchmark);

}  // namespace srtctl::bench
