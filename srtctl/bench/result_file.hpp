#pragma once

#include "srtctl/bench/judge.hpp"

namespace srtctl::bench {

/// Judges a measured run and writes it to `file` with sa-bench's keys. Gives the result without its arrays.
Result<Json> write_result(const Path& file, const Campaign& campaign, int concurrency, const Run& run);

}  // namespace srtctl::bench
