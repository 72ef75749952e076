#include "srtctl/results/bottleneck.hpp"

#include "srtctl/base/statistics.hpp"

namespace srtctl::results {
namespace {

/// All of a point's first requests arrive at once and queue for prefill, and its last ones leave the server half empty.
constexpr double kOpeningShare = 0.2;
constexpr double kClosingShare = 0.1;
constexpr double kNotableQueueShare = 0.1;  // A share of the concurrency.
constexpr double kFullCache = 0.9;

struct RoleLoad {
  Sample waiting;
  Sample kv_usage;
};

RoleLoad load_in(const std::vector<record::EngineLoad>& loads, std::string_view role, double from, double to) {
  std::vector<double> waiting;
  std::vector<double> kv_usage;
  for (const record::EngineLoad& load : loads) {
    if (load.role != role || load.time < from || load.time > to) continue;
    waiting.push_back(load.waiting);
    if (load.kv_usage) kv_usage.push_back(*load.kv_usage);
  }
  return {sample_of(waiting), sample_of(kv_usage)};
}

}  // namespace

void add_bottlenecks(const std::vector<record::EngineLoad>& loads, std::vector<Point>& points) {
  for (Point& point : points) {
    const double start = point.summary["benchmark_start_time_unix"].number().value_or(0);
    const double length = point.summary["benchmark_end_time_unix"].number().value_or(0) - start;
    const double from = start + kOpeningShare * length;
    const double to = start + (1 - kClosingShare) * length;
    const RoleLoad prefill = load_in(loads, "prefill", from, to);
    const RoleLoad decode = load_in(loads, "decode", from, to);
    if (prefill.waiting.count < 2 || decode.waiting.count < 2) continue;
    const double notable = std::max(1.0, kNotableQueueShare * point.concurrency);
    if (prefill.waiting.mean >= notable && prefill.waiting.mean > decode.waiting.mean) {
      point.bottleneck = "prefill";
    } else {
      point.bottleneck = decode.waiting.mean >= notable || decode.kv_usage.mean >= kFullCache ? "decode" : "neither";
    }
    if (point.bottleneck == "neither") continue;
    point.notes.push_back(fmt::format(
        "{} was the limit: on average {:.1f} requests waited for prefill and {:.1f} for decode{}", point.bottleneck,
        prefill.waiting.mean, decode.waiting.mean,
        decode.kv_usage.count == 0 ? ""
                                   : fmt::format(", whose KV cache was {:.0f} % full", 100 * decode.kv_usage.mean)));
  }
}

}  // namespace srtctl::results
