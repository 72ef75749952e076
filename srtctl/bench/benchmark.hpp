#pragma once

#include <cstdio>
#include <vector>

#include "srtctl/bench/server.hpp"
#include "srtctl/bench/settings.hpp"
#include "srtctl/record/job_directory.hpp"
#include "srtctl/record/point.hpp"

namespace srtctl::bench {

struct Benchmark {
  Settings settings;
  Server server;
  Path logs;     // Results go below it.
  Path windows;  // Empty: none are marked.
  std::string window_type = std::string(kNativeType);
  Path window_prefix;  // From the job's log folder to `logs`, where the two differ.
  bool simulated = false;
  std::FILE* progress = stdout;
};

/// Measures each concurrency and saves its result as it ends. Gives a point for each; those that a stall, a dead
/// server, SIGTERM or SIGINT left no time for are invalid.
Result<std::vector<record::Point>> run_benchmark(const Benchmark& benchmark);

/// The benchmark of a running job.
Result<Benchmark> benchmark_of_job(const record::JobDirectory& job);

}  // namespace srtctl::bench
