#pragma once

#include <optional>
#include <string>

#include "srtctl/base/enums.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::record {

/// One concurrency of a benchmark: whether it may be published, and its headline figures. What is unknown is absent.
struct Point {
  int concurrency = 0;
  bool valid = false;
  Words reasons;       // Why it is not valid.
  Words notes;         // What a reader should know even so.
  std::string result;  // Its result file, below `logs/`.

  std::optional<double> output_tokens_per_second;
  std::optional<double> total_tokens_per_second;
  std::optional<double> median_ttft_ms;
  std::optional<double> median_tpot_ms;
  std::optional<double> gpu_watts;  // All working GPUs together, averaged over the window.
  std::optional<double> cpu_watts;
  std::optional<double> joules_per_output_token;  // GPU energy only.
};
BOOST_DESCRIBE_STRUCT(Point, (),
                      (concurrency, valid, reasons, notes, result, output_tokens_per_second, total_tokens_per_second,
                       median_ttft_ms, median_tpot_ms, gpu_watts, cpu_watts, joules_per_output_token))

}  // namespace srtctl::record
