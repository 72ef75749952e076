#pragma once

// srtctl's load generator. It sends the requests of the Python sa-bench to an OpenAI-style server, times the streams
// that come back, and saves one result for each point. `srtctl bench` runs it, by hand or as a step of a job.

#include <cstdio>
#include <vector>

#include "srtctl/bench/server.hpp"
#include "srtctl/plan/benchmark.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::bench {

/// One benchmark, the server that it measures, and where its results go.
struct Campaign {
  plan::Benchmark benchmark;
  plan::GpuCounts gpus;
  Server server;
  Path logs;           // Results go below it.
  Path windows;        // Empty: none are marked.
  Path window_prefix;  // From the folder that windows' paths start from to `logs`, where the two differ.
  bool simulated = false;
  bool server_is_fresh = false;  // Nothing has measured it yet, so the first point gets sa-bench's own prompts.
  std::FILE* progress = stdout;
};

/// Measures each point and saves its result as it ends. Points that a stall, a dead server, SIGTERM or SIGINT left no
/// time for are invalid.
Result<std::vector<record::Point>> run_campaign(const Campaign& campaign);

/// A native benchmark of a running job: the one of this name, or without a name the first.
Result<Campaign> campaign_of_job(const record::JobDirectory& job, std::string_view name);

}  // namespace srtctl::bench
