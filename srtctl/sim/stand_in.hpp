#pragma once

#include "srtctl/plan/plan.hpp"

namespace srtctl::sim {

/// In place of a third-party benchmark or eval: a few real requests to the job's API, which must all succeed.
/// It leaves the files of a client whose results srtctl reads.
Result<> stand_in_for_benchmark(const plan::Plan& plan, const plan::Step& step);

}  // namespace srtctl::sim
