#pragma once

// The figures of a point. Reports, their page, comparisons and rollups all take their names and values from this table.

#include <span>

#include "srtctl/results/point.hpp"

namespace srtctl::results {

enum class Metric {
  output_throughput,
  total_throughput,
  output_per_gpu,
  total_per_gpu,
  user_speed,
  gpu_watts,
  cpu_watts,
  request_throughput,
  mean_ttft,
  median_ttft,
  p90_ttft,
  p99_ttft,
  mean_tpot,
  median_tpot,
  p90_tpot,
  p99_tpot,
  mean_itl,
  median_itl,
  p90_itl,
  p99_itl,
  mean_e2el,
  median_e2el,
  p90_e2el,
  p99_e2el,
  tokens_per_joule,
  goodput,
  attainment
};

/// Where a report lists a metric: among a point's own keys, under its `latencies`, after those, or not at all.
enum class Listed { figure, latency, slo, no };
/// Which way a change is an improvement. `compare` judges only the metrics that have a direction.
enum class Better { neither, more, less };

struct MetricEntry {
  Metric metric;
  std::string_view name;  // Its key in reports and, where sa-bench has the figure, in a result.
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
