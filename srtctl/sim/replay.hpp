#pragma once

#include "srtctl/plan/plan.hpp"

namespace srtctl::sim {

/// A short run of real requests to the job's API, from which a simulated client's files are made.
struct Replay {
  int concurrency = 0;
  double start = 0;  // Unix time.
  double end = 0;
  std::int64_t requests = 0;
  std::int64_t input_tokens = 0;
  std::int64_t output_tokens = 0;
  double ttft_s = 0;  // These three are means.
  double tpot_s = 0;
  double e2el_s = 0;

  double duration() const { return end - start; }
  double rate_of(std::int64_t count) const { return static_cast<double>(count) / duration(); }
};

/// Sends requests for at least `shortest`. Fails unless every request succeeds.
Result<Replay> replay(const plan::Plan& plan, int concurrency, Seconds shortest);

}  // namespace srtctl::sim
