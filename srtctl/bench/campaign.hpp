#pragma once

// srtctl's load generator. It sends the requests of the Python sa-bench to an OpenAI-style server, times the streams
// that come back, and saves one result for each point. `srtctl bench` runs it, by hand or as a step of a job.

#include <cstdio>
#include <vector>

#include "srtctl/bench/server.hpp"
#include "srtctl/results/layout.hpp"

namespace srtctl::bench {

/// One benchmark, the server that it measures, and where its results go.
struct Campaign {
  plan::Benchmark benchmark;
  plan::GpuCounts gpus;
  Server server;
  Path logs;           // The folder for the results.
  Path windows;        // The folder for the windows. If empty, no window is marked.
  Path window_prefix;  // The path of `logs`, relative to the folder from which a window's result path starts.
  bool simulated = false;
  /// No benchmark has used the server yet, so the first point gets sa-bench's prompts unchanged.
  bool server_is_fresh = false;
  std::FILE* progress = stdout;

  // The client chooses or finds out these two when the campaign begins.
  std::uint32_t seed = 0;
  /// The server reports cached tokens for a prompt that it cannot have seen before. A decode worker may count the
  /// tokens that it got from prefill as cached.
  bool overstates_cache = false;

  Path result_folder() const { return logs / results::result_path(benchmark.load, gpus, {}).parent_path(); }
};

/// Measures each point, and saves its result when it ends. A stall, a dead server, SIGTERM or SIGINT ends the campaign,
/// and the points that were not measured are then invalid.
Result<std::vector<record::Point>> run_campaign(const Campaign& campaign);

/// Returns a campaign against the server of a running job.
Result<Campaign> campaign_against(const plan::Plan& plan, plan::Benchmark benchmark, const Path& logs);
/// Returns the campaign for the native benchmark `name` of a running job. An empty name means the first such benchmark.
Result<Campaign> campaign_of_job(const plan::Plan& plan, const record::JobDirectory& job, std::string_view name);

}  // namespace srtctl::bench
