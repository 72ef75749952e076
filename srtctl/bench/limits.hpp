#pragma once

#include "srtctl/plan/benchmark.hpp"

namespace srtctl::bench {

/// Fails on values that no run can have, or that are past the client's limits.
Result<> check_benchmark(const plan::Benchmark& benchmark);

}  // namespace srtctl::bench
