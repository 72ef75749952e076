#pragma once

#include "srtctl/inferencex/listing.hpp"

namespace srtctl::inferencex {

/// What InferenceX publishes of one point, before the power audit adds to it. An invalid point is refused.
Result<Json> aggregate_of(const results::Point& point, const Listing& listing);

/// AgentX's own aggregate of `point`, with its figures per GPU over the GPUs that ran.
Json relabel_agentx_aggregate(Json aggregate, const results::Point& point, const Listing& listing);

}  // namespace srtctl::inferencex
