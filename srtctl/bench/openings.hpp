#pragma once

// A prefix cache recognises a prompt by its first tokens. So the client replaces the first few tokens of each random
// prompt by a unique opening, and no server gets the same prompt twice. The prompts keep their lengths.

#include <cstdint>
#include <string_view>
#include <vector>

namespace srtctl::bench {

constexpr int kOpeningTokens = 4;

/// Returns the opening of one prompt, which is kOpeningTokens numbers below `alphabet`. Each `stream` has its own
/// openings. The openings of one stream all differ, as far as the alphabet allows.
std::vector<int> opening_of(std::uint64_t stream, std::size_t index, int alphabet);

/// Returns the stream of openings for one run of a benchmark. Equal arguments give the same stream.
std::uint64_t stream_of(std::uint32_t seed, std::string_view run_name);

}  // namespace srtctl::bench
