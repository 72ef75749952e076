#pragma once

// Requests that steer the workers while they are measured. One that fails only warns.

#include "srtctl/net/http_client.hpp"
#include "srtctl/plan/benchmark.hpp"

namespace srtctl::bench {

/// The workers' profilers run for as long as this lives.
class Profiling {
 public:
  explicit Profiling(const plan::Workload& workload);
  ~Profiling();

 private:
  const plan::Workload& workload_;
};

/// Holds the decode workers back, so that batches fill, until the wait is over or this is destroyed.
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
