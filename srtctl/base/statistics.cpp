#include "srtctl/base/statistics.hpp"

#include <fmt/format.h>

#include <cmath>

#include <boost/math/distributions/students_t.hpp>

namespace srtctl {

std::optional<double> Sample::margin() const {
  if (count < 2) return std::nullopt;
  return t_exceeded(count - 1, (1 - kConfidence) / 2) * std::sqrt(variance / count);
}

std::string Sample::cell(int places) const {
  if (count == 0) return "-";
  const auto half = margin();
  return fmt::format("{:.{}f}{}", mean, places, half ? fmt::format(" ± {:.{}f}", *half, places) : "");
}

Sample sample_of(std::span<const double> values) {
  Sample sample{static_cast<int>(values.size())};
  for (const double value : values) sample.mean += value / sample.count;
  if (sample.count < 2) return sample;
  for (const double value : values) sample.variance += std::pow(value - sample.mean, 2) / (sample.count - 1);
  return sample;
}

double t_exceeded(double freedom, double chance) {
  using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  return quantile(complement(boost::math::students_t_distribution<double, InDoubles>(freedom), chance));
}

}  // namespace srtctl
