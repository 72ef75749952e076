#pragma once

// Parses latency limits and the range of a search. Recipes and the command line write those in the same way.

#include "srtctl/plan/benchmark.hpp"

namespace srtctl::plan {

/// Parses `ttft:MS tpot:MS e2el:MS`. Any of the three may be left out, and commas may replace the blanks.
Result<Slo> parse_slo(std::string_view text);

/// Parses `LOW-HIGH`.
Result<Search> parse_search(std::string_view text);

}  // namespace srtctl::plan
