#pragma once

#include <optional>
#include <string>

#include "srtctl/base/enums.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::record {

/// The name of the benchmark of a recipe that has only one.
constexpr std::string_view kSoleBenchmark = "main";

/// Identifies one measurement within a job.
struct PointId {
  std::string benchmark = std::string(kSoleBenchmark);
  int concurrency = 0;
  int repeat = 1;  // 2 for the second measurement at this concurrency, and so on.

  auto operator<=>(const PointId&) const = default;
  /// Names the point for a message, as briefly as possible: from "concurrency 8" to "long, concurrency 8, repeat 2".
  std::string describe() const;
  /// Names the point for a table's concurrency column: "8", or "long 8 #2".
  std::string cell() const;
};

/// A point as a verdict stores it: whether it may be published, and its headline figures. Unknown figures are absent.
struct Point {
  std::string benchmark = std::string(kSoleBenchmark);
  int concurrency = 0;
  int repeat = 1;
  bool valid = false;
  /// The point's figures are sound, but may not be published. Either the required power package has a fault elsewhere,
  /// or the point belongs to a search and too many of its requests failed.
  bool withheld = false;
  Words reasons;           // Why the point is not valid.
  Words notes;             // Remarks that do not make the point invalid.
  Words ran_after;         // The benchmarks that used the same server before this point's benchmark.
  std::string bottleneck;  // For a disaggregated server: "prefill", "decode" or "neither". Empty if unknown.
  std::string result;      // Its result file, below `logs/`.

  std::optional<std::int64_t> requests;
  std::optional<std::int64_t> failed_requests;
  std::optional<double> output_tokens_per_second;
  std::optional<double> total_tokens_per_second;
  std::optional<double> median_ttft_ms;
  std::optional<double> median_tpot_ms;
  std::optional<double> goodput;     // Requests per second that met the latency limits.
  std::optional<double> attainment;  // The share of all requests, failed ones included, that met the limits.
  std::optional<double> gpu_watts;   // All working GPUs together, averaged over the window.
  std::optional<double> cpu_watts;
  std::optional<double> joules_per_output_token;  // GPU energy only.

  PointId id() const { return {benchmark, concurrency, repeat}; }
  bool can_be_published() const { return valid && !withheld; }
  /// Makes the point invalid.
  void reject(std::string reason) {
    valid = false;
    add_once(reasons, std::move(reason));
  }
};
BOOST_DESCRIBE_STRUCT(Point, (),
                      (benchmark, concurrency, repeat, valid, withheld, reasons, notes, ran_after, bottleneck, result,
                       requests, failed_requests, output_tokens_per_second, total_tokens_per_second, median_ttft_ms,
                       median_tpot_ms, goodput, attainment, gpu_watts, cpu_watts, joules_per_output_token))

/// A table with the mean and the 95 % interval of each point that has several valid repeats. Empty if no point has.
std::string table_of_repeats(const std::vector<Point>& points);

}  // namespace srtctl::record
