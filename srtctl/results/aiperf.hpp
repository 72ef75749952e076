#pragma once

// These functions read the files of AIPerf and of AgentX. AgentX runs AIPerf, and computes an aggregate from AIPerf's
// records.

#include "srtctl/results/point.hpp"

namespace srtctl::results {

constexpr std::string_view kAiperfSummary = "profile_export_aiperf.json";

bool is_agentx_aggregate(const Json& result);
/// Fails if the aggregate is damaged.
Result<int> concurrency_of_aggregate(const Json& aggregate);

/// AgentX divides by the GPUs that its variables claim. Returns that count if it is not the number that was `working`.
std::optional<double> miscounted_gpus(const Json& aggregate, int working);

/// Translates AgentX's aggregate or AIPerf's summary into sa-bench's keys. Any other result stays as it is.
Json in_common_keys(const Json& result);

/// Rejects a point by the rules of AgentX's own check, or because AIPerf's summary is damaged. If the summary is null,
/// the point's own counts decide.
void judge_replay(Point& point, const Result<Json>& read_summary, double most_failed_share);

/// Returns the folder in which AgentX keeps the files of one concurrency. `folder` is its `RESULT_DIR`.
Path replay_folder_of(const Path& folder, int concurrency);

/// Reads AIPerf's summary in such a folder. Returns null if there is none, and fails if it is damaged.
Result<Json> read_replay_summary(const Path& folder);

}  // namespace srtctl::results
