#pragma once

#include "srtctl/base/json.hpp"
#include "srtctl/power/curve.hpp"
#include "srtctl/power/package/finding.hpp"

namespace srtctl::power {

/// What the audit needs of a benchmark's result.
struct BenchmarkResult {
  bool is_object = false;
  std::optional<double> concurrency;
  std::optional<TimeSpan> span;  // Absent if the three times are not sound.
  double duration = 0;
  // A bad count is 0.
  std::int64_t completed = 0;
  std::int64_t input_tokens = 0;
  std::int64_t output_tokens = 0;
  Findings findings;
};

BenchmarkResult check_benchmark_result(const Result<Json>& document);

}  // namespace srtctl::power
