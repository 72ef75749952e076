#pragma once

#include <optional>
#include <vector>

#include "srtctl/bench/load.hpp"

namespace srtctl::bench {

/// Exact, with percentiles interpolated as NumPy does.
struct Distribution {
  double mean = 0;
  double median = 0;
  double deviation = 0;  // Of the population.
  double p90 = 0;
  double p99 = 0;
  double p999 = 0;
};

/// Nothing for no values.
std::optional<Distribution> distribution_of(std::vector<double> values);

/// Over the requests that succeeded. Times are in seconds.
struct Statistics {
  std::int64_t completed = 0;
  std::int64_t input_tokens = 0;  // Nominal.
  std::int64_t output_tokens = 0;
  std::int64_t good = 0;  // Within the limits on latency, where there are any.
  std::optional<Distribution> ttft;
  std::optional<Distribution> tpot;
  std::optional<Distribution> itl;
  std::optional<Distribution> e2el;
  // For these two a request's tokens are spread evenly over its chunks.
  std::optional<double> peak_output_throughput;    // Of the best ten seconds, in a run that has so many.
  std::optional<double> steady_output_throughput;  // From the first request's end to the last one's start.
};

Statistics statistics_of(const Run& run, const plan::Slo& limits = {});

}  // namespace srtctl::bench
