#pragma once

// The random numbers of sa-bench. Published results were measured with exactly these numbers, so the generators match
// NumPy's and Python's.

#include <cstdint>
#include <random>
#include <vector>

namespace srtctl::bench {

/// NumPy's legacy generator.
class Draws {
 public:
  explicit Draws(std::uint32_t seed) : engine_(seed) {}

  /// Uniform, with both bounds included.
  std::vector<int> integers(std::size_t count, int low, int high);
  /// Uniform on [⌊upper · ratio⌋, upper].
  std::vector<int> lengths(std::size_t count, int upper, double ratio);
  /// Returns the release time of each of `count` requests, in seconds, from a Poisson process. If `rate` is 0, all are
  /// released at once.
  std::vector<double> arrivals(std::size_t count, double rate);

 private:
  std::mt19937 engine_;
};

/// The numbers below `count` as Python's `random.shuffle` orders them after `random.seed(0)`.
std::vector<std::size_t> python_shuffle(std::size_t count);

}  // namespace srtctl::bench
