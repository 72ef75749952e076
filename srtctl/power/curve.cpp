#include "srtctl/power/curve.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>

namespace srtctl::power {
namespace {

std::size_t first_after(const Curve& curve, double time) {
  return std::ranges::upper_bound(curve.times, time) - curve.times.begin();
}

std::size_t first_from(const Curve& curve, double time) {
  return std::ranges::lower_bound(curve.times, time) - curve.times.begin();
}

/// The value at `time`, where `next` is the first sample at or after it.
double watts_at(const Curve& curve, std::size_t next, double time) {
  constexpr double kSameInstant = 1e-9;
  if (curve.times[next] - time <= kSameInstant) return curve.watts[next];
  const double elapsed = time - curve.times[next - 1];
  if (elapsed <= kSameInstant) return curve.watts[next - 1];
  const double fraction = elapsed / (curve.times[next] - curve.times[next - 1]);
  return curve.watts[next - 1] + (curve.watts[next] - curve.watts[next - 1]) * fraction;
}

/// Both curves must have the same start time and the same end time.
[[gnu::flatten]] Curve added(Curve a, const Curve& b) {
  if (a.times == b.times) {
    std::ranges::transform(a.watts, b.watts, a.watts.begin(), std::plus());
    return a;
  }
  Curve sum;
  sum.times.reserve(a.times.size() + b.times.size());
  sum.watts.reserve(a.times.size() + b.times.size());
  for (std::size_t i = 0, j = 0; i < a.times.size() && j < b.times.size();) {
    const double time = std::min(a.times[i], b.times[j]);
    sum.add(time, watts_at(a, i, time) + watts_at(b, j, time));
    i += a.times[i] == time ? 1 : 0;
    j += b.times[j] == time ? 1 : 0;
  }
  return sum;
}

}  // namespace

bool Curve::sort_by_time() {
  if (!std::ranges::is_sorted(times)) {
    std::vector<std::size_t> order(times.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(times[i], i); });
    Curve sorted;
    for (const std::size_t i : order) sorted.add(times[i], watts[i]);
    *this = std::move(sorted);
  }
  return std::ranges::adjacent_find(times) == times.end();
}

std::optional<Coverage> coverage_of(const Curve& curve, TimeSpan window, GapPolicy policy) {
  constexpr double kLongestBudgetedGap = 10;
  constexpr double kBudgetShare = 0.005;
  const std::size_t first = first_after(curve, window.start);
  const std::size_t last = first_from(curve, window.end);
  if (first == 0 || last == curve.times.size()) return std::nullopt;
  Coverage coverage{.length = curve.times[last] - curve.times[first - 1]};
  double in_long_gaps = 0;
  for (std::size_t i = first; i <= last; ++i) {
    const TimeSpan gap{curve.times[i - 1], curve.times[i]};
    if (gap.length() > coverage.largest_gap.length()) coverage.largest_gap = gap;
    if (gap.length() > kLongestGap) in_long_gaps += gap.length();
    if (gap.length() > 0) ++coverage.intervals;
  }
  coverage.gaps_allowed =
      in_long_gaps == 0 || (policy == GapPolicy::budget && coverage.largest_gap.length() <= kLongestBudgetedGap &&
                            in_long_gaps <= kBudgetShare * window.length());
  return coverage;
}

Curve clipped(const Curve& curve, TimeSpan window) {
  const std::size_t first = first_after(curve, window.start);
  const std::size_t last = first_from(curve, window.end);
  Curve part;
  part.times.reserve(curve.times.size() + 2);
  part.watts.reserve(curve.times.size() + 2);
  part.add(window.start, watts_at(curve, first_from(curve, window.start), window.start));
  for (std::size_t i = first; i < last; ++i) part.add(curve.times[i], curve.watts[i]);
  part.add(window.end, watts_at(curve, last, window.end));
  return part;
}

double joules_in(const Curve& curve, TimeSpan window) {
  const Curve part = clipped(curve, window);
  double joules = 0;
  for (std::size_t i = 1; i < part.times.size(); ++i) {
    joules += (part.times[i] - part.times[i - 1]) * (part.watts[i - 1] + part.watts[i]) / 2;
  }
  return joules;
}

Curve sum_in(std::span<const Curve* const> curves, TimeSpan window) {
  if (curves.size() == 1) return clipped(*curves[0], window);
  // The GPUs of one host share their sample times, so they are cheap to add. Splitting at a power of two keeps them
  // together.
  const std::size_t half = std::bit_floor(curves.size() - 1);
  return added(sum_in(curves.first(half), window), sum_in(curves.subspan(half), window));
}

double time_weighted_quantile(const Curve& curve, double share) {
  const auto duration = [&](std::size_t i) { return curve.times[i + 1] - curve.times[i]; };
  const auto range = [&](std::size_t i) { return std::minmax(curve.watts[i], curve.watts[i + 1]); };
  // Find the level by bisection. A segment that lies wholly outside the current bounds is settled, and is not looked at
  // again.
  std::vector<std::uint32_t> open(curve.times.size() - 1);
  std::iota(open.begin(), open.end(), 0);
  double wanted = share * (curve.times.back() - curve.times.front());
  const auto reached_at = [&](double level) {
    double time = 0;
    for (const std::size_t i : open) {
      const auto [bottom, top] = range(i);
      if (top <= level) {
        time += duration(i);
      } else if (bottom < level) {
        time += duration(i) * (level - bottom) / (top - bottom);
      }
    }
    return time >= wanted;
  };
  auto [low, high] = std::ranges::minmax(curve.watts);
  if (reached_at(low)) return low;
  for (double level = std::midpoint(low, high); low < level && level < high; level = std::midpoint(low, high)) {
    (reached_at(level) ? high : low) = level;
    std::erase_if(open, [&](std::size_t i) {
      const auto [bottom, top] = range(i);
      if (top <= low) wanted -= duration(i);
      return top <= low || bottom > high;
    });
  }
  return high;
}

}  // namespace srtctl::power
