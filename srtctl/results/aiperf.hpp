#pragma once

// The files of AIPerf, and of AgentX, which runs AIPerf and works an aggregate out of its records.

#include "srtctl/results/point.hpp"

namespace srtctl::results {

constexpr std::string_view kAiperfSummary = "profile_export_aiperf.json";

bool is_agentx_aggregate(const Json& result);

/// AgentX's aggregate or AIPerf's summary, under sa-bench's keys. Any other result stays as it is.
Json in_common_keys(const Json& result);

/// Rejects a point by the rules of AgentX's own check. A damaged summary of AIPerf's rejects the point too. If the
/// summary is null, the point's own counts decide.
void judge_replay(Point& point, const Result<Json>& read_summary, double most_failed_share);

/// Where AgentX keeps the files of one concurrency, given its folder for them all.
Path replay_folder_of(const Path& folder, int concurrency);

/// Reads AIPerf's summary in such a folder. Returns null if there is none, and fails if it is damaged.
Result<Json> read_replay_summary(const Path& folder);

}  // namespace srtctl::results
