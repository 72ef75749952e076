#pragma once

// The figures of a point. Reports, their page, comparisons and rollups all take their names and values from this table.

#include <span>

#include "srtctl/results/point.hpp"

namespace srtctl::results {

/// A metric's name is its key in reports and, where sa-bench has the figure, in a result.
BOOST_DEFINE_ENUM_CLASS(Metric, output_tokens_per_second, total_tokens_per_second, output_tokens_per_second_per_gpu,
                        total_tokens_per_second_per_gpu, tokens_per_second_per_user, gpu_watts, cpu_watts,
                        request_throughput, mean_ttft_ms, median_ttft_ms, p90_ttft_ms, p99_ttft_ms, mean_tpot_ms,
                        median_tpot_ms, p90_tpot_ms, p99_tpot_ms, mean_itl_ms, median_itl_ms, p90_itl_ms, p99_itl_ms,
                        mean_e2el_ms, median_e2el_ms, p90_e2el_ms, p99_e2el_ms, output_tokens_per_joule,
                        request_goodput, attainment)

/// Where a report lists a metric: among a point's own keys, under its `latencies`, after those, or not at all.
enum class Listed { figure, latency, slo, no };
/// Which way a change is an improvement. `compare` judges only the metrics that have a direction.
enum class Better { less = -1, neither = 0, more = 1 };

struct MetricEntry {
  Metric metric;
  std::string_view heading;
  Listed listed;
  Better better;
  std::string_view rollup_key;                // Empty if `benchmark-rollup.json` lacks it.
  std::optional<double> (*of)(const Point&);  // Null if it is taken from the result by its name.
};

std::span<const MetricEntry> metric_table();
const MetricEntry& entry_of(Metric metric);

/// Returns nothing if the figure is not known.
std::optional<double> figure_of(const Point& point, Metric metric);

}  // namespace srtctl::results
