#pragma once

#include <optional>
#include <vector>

#include "srtctl/bench/load.hpp"

namespace srtctl::bench {

/// The figures are exact. Percentiles are interpolated as NumPy does it.
struct Distribution {
  double mean = 0;
  double median = 0;
  double deviation = 0;  // The standard deviation of the population.
  double p90 = 0;
  double p99 = 0;
  double p999 = 0;
};

/// Returns nothing if there are no values.
std::optional<Distribution> distribution_of(std::vector<double> values);

/// The statistics of the requests that succeeded. Times are in seconds.
struct Statistics {
  std::int64_t completed = 0;
  std::int64_t input_tokens = 0;  // By the prompts' nominal lengths.
  std::int64_t output_tokens = 0;
  std::int64_t good = 0;  // The requests that met the latency limits, if there are any limits.
  std::optional<Distribution> ttft;
  std::optional<Distribution> tpot;
  std::optional<Distribution> itl;
  std::optional<Distribution> e2el;
  // For these two figures, a request's tokens are spread evenly over its chunks.
  std::optional<double> peak_output_throughput;    // Over the best ten seconds. Absent for a shorter run.
  std::optional<double> steady_output_throughput;  // From the first request's end to the last one's start.
};

Statistics statistics_of(const Run& run, const plan::Slo& limits = {});

}  // namespace srtctl::bench
