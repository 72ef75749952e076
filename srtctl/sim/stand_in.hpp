#pragma once

#include "srtctl/plan/plan.hpp"

namespace srtctl::sim {

/// Replaces a third-party benchmark or eval. It sends a few real requests to the job's API, which must all succeed. If
/// srtctl reads the real client's results, it also writes that client's files.
Result<> stand_in_for_benchmark(const plan::Plan& plan, const plan::Step& step);

}  // namespace srtctl::sim
