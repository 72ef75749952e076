#pragma once

// The words in which a recipe and the command line both state limits on latency, and the range of a search.

#include "srtctl/plan/benchmark.hpp"

namespace srtctl::plan {

/// From `ttft:MS tpot:MS e2el:MS`, any of which may be left out. Commas may stand in place of the blanks.
Result<Slo> parse_slo(std::string_view text);

/// From `LOW-HIGH`.
Result<Search> parse_search(std::string_view text);

}  // namespace srtctl::plan
