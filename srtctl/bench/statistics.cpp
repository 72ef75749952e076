#include "srtctl/bench/statistics.hpp"

#include <cmath>
#include <numeric>

namespace srtctl::bench {
namespace {

constexpr std::size_t kPeakSeconds = 10;

/// Calls `use(seconds into the run, tokens)` for each chunk of the requests that succeeded.
template <class Use>
void for_each_chunk(const Run& run, Use use) {
  for (const Reply& reply : run.replies) {
    if (reply.fault) continue;
    const double tokens = static_cast<double>(reply.output_tokens) / static_cast<double>(reply.gaps.size() + 1);
    double time = reply.started + reply.first_chunk;
    use(time, tokens);
    for (const float gap : reply.gaps) use(time += gap, tokens);
  }
}

std::optional<double> peak_throughput(const Run& run) {
  if (run.duration < kPeakSeconds) return std::nullopt;
  std::vector<double> buckets(std::max(static_cast<std::size_t>(run.duration) + 2, kPeakSeconds));
  for_each_chunk(run, [&](double time, double tokens) { buckets[static_cast<std::size_t>(time)] += tokens; });
  double peak = 0;
  for (auto first = buckets.begin(); first + kPeakSeconds - 1 != buckets.end(); ++first) {
    peak = std::max(peak, std::accumulate(first, first + kPeakSeconds, 0.0));
  }
  return peak / kPeakSeconds;
}

std::optional<double> steady_throughput(const Run& run) {
  double from = run.duration;
  double to = 0;
  for (const Reply& reply : run.replies) {
    if (reply.fault) continue;
    from = std::min(from, reply.started + reply.last_chunk);
    to = std::max(to, reply.started);
  }
  if (to - from < run.duration / 4) return std::nullopt;
  double sum = 0;
  for_each_chunk(run, [&](double time, double tokens) { sum += time > from && time <= to ? tokens : 0; });
  return sum / (to - from);
}

/// An answer that arrived in one piece has no TPOT, so it fails a limit on TPOT.
bool keeps_limits(const Reply& reply, const plan::Slo& limits) {
  const auto keeps = [](std::optional<double> limit_ms, std::optional<double> seconds) {
    return !limit_ms || (seconds && 1000 * *seconds <= *limit_ms);
  };
  return keeps(limits.ttft, reply.first_chunk) && keeps(limits.e2el, reply.last_chunk) &&
         (reply.output_tokens < 2 || keeps(limits.tpot, reply.time_per_token()));
}

}  // namespace

std::optional<Distribution> distribution_of(std::vector<double> values) {
  if (values.empty()) return std::nullopt;
  const auto count = static_cast<double>(values.size());
  Distribution result{.mean = std::accumulate(values.begin(), values.end(), 0.0) / count};
  for (const double value : values) result.deviation += (value - result.mean) * (value - result.mean);
  result.deviation = std::sqrt(result.deviation / count);

  // Percentiles are asked for in rising order, so each one need only search the values above the previous one.
  auto unsorted = values.begin();
  const auto percentile = [&](double percent) {
    const double rank = (count - 1) * percent / 100;
    const auto below = values.begin() + static_cast<std::ptrdiff_t>(rank);
    std::nth_element(std::exchange(unsorted, below), below, values.end());
    if (below + 1 == values.end()) return *below;
    return std::lerp(*below, *std::min_element(below + 1, values.end()), rank - std::floor(rank));
  };
  result.median = percentile(50);
  result.p90 = percentile(90);
  result.p99 = percentile(99);
  result.p999 = percentile(99.9);
  return result;
}

Statistics statistics_of(const Run& run, const plan::Slo& limits) {
  Statistics statistics;
  std::vector<double> ttfts;
  std::vector<double> tpots;
  std::vector<double> itls;
  std::vector<double> latencies;
  for (std::size_t i = 0; i < run.replies.size(); ++i) {
    const Reply& reply = run.replies[i];
    if (reply.fault) continue;
    ++statistics.completed;
    statistics.input_tokens += run.requests[i].prompt_tokens;
    statistics.output_tokens += reply.output_tokens;
    ttfts.push_back(reply.first_chunk);
    latencies.push_back(reply.last_chunk);
    statistics.good += keeps_limits(reply, limits) ? 1 : 0;
    if (const auto time_per_token = reply.time_per_token()) {
      tpots.push_back(*time_per_token);
      itls.insert(itls.end(), reply.gaps.begin(), reply.gaps.end());
    }
  }
  statistics.ttft = distribution_of(std::move(ttfts));
  statistics.tpot = distribution_of(std::move(tpots));
  statistics.itl = distribution_of(std::move(itls));
  statistics.e2el = distribution_of(std::move(latencies));
  statistics.peak_output_throughput = peak_throughput(run);
  statistics.steady_output_throughput = steady_throughput(run);
  return statistics;
}

}  // namespace srtctl::bench
