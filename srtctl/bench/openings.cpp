#include "srtctl/bench/openings.hpp"

#include "srtctl/base/sha256.hpp"

namespace srtctl::bench {

std::vector<int> opening_of(std::uint64_t stream, std::size_t index, int alphabet) {
  // The tokens are the digits of a counter, lowest digit first, so consecutive prompts differ in their first token.
  std::uint64_t number = stream + index;
  std::vector<int> opening;
  for (int place = 0; place < kOpeningTokens; ++place, number /= alphabet)
    opening.push_back(static_cast<int>(number % alphabet));
  return opening;
}

std::uint64_t stream_of(std::uint32_t seed, std::string_view run_name) {
  constexpr int kHexDigits = 15;
  return std::stoull(sha256(fmt::format("{} {}", seed, run_name)).substr(0, kHexDigits), nullptr, 16);
}

}  // namespace srtctl::bench
