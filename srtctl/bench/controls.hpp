#pragma once

// Requests that steer the workers while they are measured. One that fails only warns.

#include "srtctl/bench/settings.hpp"
#include "srtctl/net/http_client.hpp"

namespace srtctl::bench {

/// The workers' profilers run for as long as this lives.
class Profiling {
 public:
  explicit Profiling(const Settings& settings);
  ~Profiling();

 private:
  const Settings& settings_;
};

/// Holds the decode workers back, so that batches fill, until the wait is over or this is destroyed.
class SlowDown {
 public:
  SlowDown(EventLoop& loop, const Settings& settings);
  ~SlowDown();

 private:
  const Settings& settings_;
  net::HttpClient client_;
  Timer wait_;
  Words held_;
};

}  // namespace srtctl::bench
