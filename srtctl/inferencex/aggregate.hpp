#pragma once

#include "srtctl/inferencex/listing.hpp"

namespace srtctl::inferencex {

/// Returns what InferenceX publishes of one point, before the power audit adds to it. Fails for an invalid point.
Result<Json> aggregate_of(const results::Point& point, const Listing& listing);

/// Adds the acceptance length to AgentX's aggregate. If the row's GPU count is wrong, it also divides the figures per
/// GPU by the GPUs that really ran.
Json relabel_agentx_aggregate(Json aggregate, const Listing& listing);

}  // namespace srtctl::inferencex
