#pragma once

// Requests that steer the workers during a benchmark. If such a request fails, the client only warns.

#include "srtctl/net/http_client.hpp"
#include "srtctl/plan/benchmark.hpp"

namespace srtctl::bench {

/// The workers' profilers run for as long as this object lives.
class Profiling {
 public:
  explicit Profiling(const plan::Workload& workload);
  ~Profiling();

 private:
  const plan::Workload& workload_;
};

/// Slows the decode workers down so that their batches fill. That lasts until the wait is over, or this object is
/// destroyed.
class SlowDown {
 public:
  SlowDown(EventLoop& loop, const plan::Workload& workload);
  ~SlowDown();

 private:
  const plan::Workload& workload_;
  net::HttpClient client_;
  Timer wait_;
  Words held_;
};

}  // namespace srtctl::bench
