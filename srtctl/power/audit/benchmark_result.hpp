#pragma once

#include "srtctl/base/json.hpp"
#include "srtctl/power/curve.hpp"
#include "srtctl/power/package/finding.hpp"

namespace srtctl::power {

/// What the audit needs of a benchmark's result.
struct BenchmarkResult {
  bool is_object = false;
  std::optional<double> concurrency;
  std::optional<TimeSpan> span;  // Absent if the start, the end or the duration is missing or inconsistent.
  double duration = 0;
  // A count that is missing or invalid is 0.
  std::int64_t completed = 0;
  std::int64_t input_tokens = 0;
  std::int64_t output_tokens = 0;
  Findings findings;
};

BenchmarkResult check_benchmark_result(const Result<Json>& document);

}  // namespace srtctl::power
