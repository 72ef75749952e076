#pragma once

#include "srtctl/results/read.hpp"

namespace srtctl::inferencex {

/// AgentX only marks its window, and no step of a workflow adds the power afterwards. So when a job has ended, this
/// puts the audit's figures into each aggregate, and writes the audit's sidecar beside the replay's files.
Result<> join_power_into_aggregates(const plan::Plan& plan, const record::JobDirectory& job,
                                    const results::Results& results);

}  // namespace srtctl::inferencex
