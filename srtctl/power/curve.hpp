#pragma once

// Power as a piecewise-linear function of time: its coverage of a window, its integral and its percentiles.

#include <optional>
#include <span>
#include <vector>

#include "srtctl/base/enums.hpp"

namespace srtctl::power {

/// In Unix time.
struct TimeSpan {
  double start = 0;
  double end = 0;

  double length() const { return end - start; }
};

struct Curve {
  std::vector<double> times;  // In rising order, once sorted.
  std::vector<double> watts;

  [[gnu::flatten]] void add(double time, double value) {
    times.push_back(time);
    watts.push_back(value);
  }
  /// Returns false if a time occurs twice.
  bool sort_by_time();
};

constexpr double kLongestGap = 3.0;

/// `strict` allows no gap above kLongestGap. `budget` allows longer gaps of up to 10 s, if together they take at most
/// 0.5 % of the window.
BOOST_DEFINE_ENUM_CLASS(GapPolicy, strict, budget)

/// Describes the samples that cover a window. They run from the last sample at or before the window's start to the
/// first sample at or after its end.
struct Coverage {
  TimeSpan largest_gap;
  bool gaps_allowed = true;
  double length = 0;
  std::size_t intervals = 0;
};

/// Nothing if the samples do not bracket the window.
std::optional<Coverage> coverage_of(const Curve& curve, TimeSpan window, GapPolicy policy);

// The curves that these functions take must bracket the window: they need a sample at or beyond each of its ends.

/// Cuts the curve to the window, with a sample at each end of the window.
Curve clipped(const Curve& curve, TimeSpan window);
double joules_in(const Curve& curve, TimeSpan window);
/// The sum of one or more curves, from the window's start to its end.
Curve sum_in(std::span<const Curve* const> curves, TimeSpan window);

/// The lowest level at or below which the curve spends `share` of its time.
double time_weighted_quantile(const Curve& curve, double share);

}  // namespace srtctl::power
