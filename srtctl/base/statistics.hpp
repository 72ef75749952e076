#pragma once

// The mean of a few repeated measurements, and its confidence interval by Student's t.

#include <optional>
#include <span>
#include <string>

namespace srtctl {

constexpr double kConfidence = 0.95;

struct Sample {
  int count = 0;
  double mean = 0;
  double variance = 0;  // Unbiased; 0 for fewer than two values.

  /// Half the width of the mean's 95 % interval. Nothing for fewer than two values.
  std::optional<double> margin() const;
  /// "812.5 ± 4.1", or the mean alone, or "-".
  std::string cell(int places) const;
};

Sample sample_of(std::span<const double> values);

/// The value that Student's t, with `freedom` degrees of freedom, exceeds with the probability `chance`.
double t_exceeded(double freedom, double chance);

}  // namespace srtctl
