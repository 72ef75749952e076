#pragma once

#include <optional>
#include <string>

#include "srtctl/base/enums.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::record {

/// The name of the benchmark of a recipe that has only one.
constexpr std::string_view kSoleBenchmark = "main";

/// Which measurement of a job a point is.
struct PointId {
  std::string benchmark = std::string(kSoleBenchmark);
  int concurrency = 0;
  int repeat = 1;  // 2 for the second measurement at this concurrency, and so on.

  auto operator<=>(const PointId&) const = default;
  /// "concurrency 8", or as much of "long, concurrency 8, repeat 2" as tells it from other points.
  std::string describe() const;
  /// The same for a table's column of concurrencies: "8", or "long 8 #2".
  std::string cell() const;
};

/// A point as a verdict stores it: whether it may be published, and its headline figures. What is unknown is absent.
struct Point {
  std::string benchmark = std::string(kSoleBenchmark);
  int concurrency = 0;
  int repeat = 1;
  bool valid = false;
  /// Its figures are sound but may not be published: the required power package has a fault elsewhere, or it is a
  /// probe of a search in which too many requests failed.
  bool withheld = false;
  Words reasons;           // Why it is not valid.
  Words notes;             // What a reader should know even so.
  Words ran_after;         // The benchmarks that had their turn on the same server before its own.
  std::string bottleneck;  // Of a disaggregated server: "prefill", "decode" or "neither". Empty if it is not known.
  std::string result;      // Its result file, below `logs/`.

  std::optional<std::int64_t> requests;
  std::optional<std::int64_t> failed_requests;
  std::optional<double> output_tokens_per_second;
  std::optional<double> total_tokens_per_second;
  std::optional<double> median_ttft_ms;
  std::optional<double> median_tpot_ms;
  std::optional<double> goodput;     // Requests a second that kept the limits on latency.
  std::optional<double> attainment;  // Their share of all requests, failed ones included.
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

/// For people: the mean and 95 % interval of each point that was measured validly more than once. Empty if none was.
std::string table_of_repeats(const std::vector<Point>& points);

}  // namespace srtctl::record
