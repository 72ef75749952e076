#pragma once

// The files of AIPerf, and of AgentX, which runs AIPerf and works an aggregate out of its records.

#include "srtctl/results/point.hpp"

namespace srtctl::results {

constexpr std::string_view kAiperfSummary = "profile_export_aiperf.json";

bool is_agentx_aggregate(const Json& result);

/// AgentX's aggregate or AIPerf's summary, under sa-bench's keys. Any other result stays as it is.
Json in_common_keys(const Json& result);

/// Rejects a point by the rules of AgentX's own check. `summary` is AIPerf's; without one, the point's counts decide.
void judge_replay(Point& point, const Json& summary, double most_failed_share);

/// Where AgentX keeps the files of one concurrency, given its folder for them all.
Path replay_folder_of(const Path& folder, int concurrency);

/// AIPerf's summary in such a folder; null if there is none to read.
Json read_replay_summary(const Path& folder);

}  // namespace srtctl::results
