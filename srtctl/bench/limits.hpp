#pragma once

#include "srtctl/plan/benchmark.hpp"

namespace srtctl::bench {

/// Fails on values that no run can have, or that are past the client's limits.
Result<> check_benchmark(const plan::Benchmark& benchmark);

/// Fails if the largest point cannot fit into the memory of this process.
Result<> check_memory(const plan::Benchmark& benchmark);

}  // namespace srtctl::bench
