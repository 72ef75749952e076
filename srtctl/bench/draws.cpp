#include "srtctl/bench/draws.hpp"

#include <bit>
#include <cmath>
#include <numeric>

namespace srtctl::bench {
namespace {

/// Python seeds the Mersenne Twister from an array of words, here the single word 0. The C++ standard seeds it
/// differently.
struct PythonSeed {
  using result_type = std::uint32_t;

  template <class Iterator>
  void generate(Iterator state, Iterator end) const {
    const auto size = static_cast<std::uint32_t>(end - state);
    const auto spread = [&](std::uint32_t at) { return static_cast<std::uint32_t>(state[at] ^ (state[at] >> 30)); };
    state[0] = 19650218;
    for (std::uint32_t at = 1; at < size; ++at) state[at] = 1812433253U * spread(at - 1) + at;
    for (std::uint32_t step = 0, at = 1; step < 2 * size - 1; ++step) {
      const bool is_first_pass = step < size;
      state[at] ^= spread(at - 1) * (is_first_pass ? 1664525U : 1566083941U);
      if (!is_first_pass) state[at] -= at;
      if (++at < size) continue;
      state[0] = state[size - 1];
      at = 1;
    }
    state[0] = 0x80000000;
  }
};

}  // namespace

std::vector<int> Draws::integers(std::size_t count, int low, int high) {
  const auto span = static_cast<std::uint32_t>(high - low);
  const std::uint32_t mask = std::bit_ceil(span + 1) - 1;
  std::vector<int> values(count, low);
  if (span == 0) return values;
  for (int& value : values) {
    auto drawn = engine_() & mask;
    while (drawn > span) drawn = engine_() & mask;
    value += static_cast<int>(drawn);
  }
  return values;
}

std::vector<int> Draws::lengths(std::size_t count, int upper, double ratio) {
  return integers(count, upper == 1 ? 1 : static_cast<int>(upper * ratio), upper);
}

std::vector<double> Draws::arrivals(std::size_t count, double rate) {
  std::vector<double> times(count);
  for (std::size_t i = 1; rate > 0 && i < count; ++i) {
    const auto high = engine_() >> 5;
    const auto low = engine_() >> 6;
    const double uniform = std::ldexp(static_cast<double>((std::uint64_t{high} << 26) + low), -53);
    times[i] = times[i - 1] - std::log(1 - uniform) / rate;
  }
  return times;
}

std::vector<std::size_t> python_shuffle(std::size_t count) {
  PythonSeed seed;
  std::mt19937 engine(seed);
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t left = count; left > 1; --left) {
    std::size_t chosen = left;
    while (chosen >= left) chosen = engine() >> (32 - std::bit_width(left));
    std::swap(order[left - 1], order[chosen]);
  }
  return order;
}

}  // namespace srtctl::bench
