#pragma once

#include "srtctl/power/audit/evidence.hpp"

namespace srtctl::power {

/// Named numbers in the order of output, unrounded.
using Figures = OrderedMap<double>;

bool all_finite(const Figures& figures);

/// Correctly rounded to `places` decimals.
double rounded(double value, int places);
/// Rounds to six decimals, as a validation file has them.
Json::Object figures_to_json(const Figures& figures);

struct GpuEnergy {
  Json::Object joules_by_gpu;  // By `host/uuid`.
  Figures figures;
};

/// Every expected GPU must have a role, and its samples must cover the result's span.
GpuEnergy integrate_gpus(const Evidence& evidence, const BenchmarkResult& result);

}  // namespace srtctl::power
