#pragma once

// A prefix cache knows a prompt by its first tokens. So that no server is sent the same random prompt twice, the client
// replaces the first few tokens of each with an opening of its own. Lengths stay as they are.

#include <cstdint>
#include <string_view>
#include <vector>

namespace srtctl::bench {

constexpr int kOpeningTokens = 4;

/// The opening of one prompt: kOpeningTokens numbers below `alphabet`. Each `stream` has openings of its own, and those
/// of one stream all differ for as long as the alphabet allows.
std::vector<int> opening_of(std::uint64_t stream, std::size_t index, int alphabet);

/// The stream for one run of a benchmark. Equal arguments give the same.
std::uint64_t stream_of(std::uint32_t seed, std::string_view run_name);

}  // namespace srtctl::bench
