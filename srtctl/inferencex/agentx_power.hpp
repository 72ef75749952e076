#pragma once

#include "srtctl/results/read.hpp"

namespace srtctl::inferencex {

/// AgentX only marks its window, and no step of a workflow adds the power afterwards. This puts the audit's figures
/// into each aggregate of a job that has ended, and its sidecar beside the replay's files.
Result<> join_power_into_aggregates(const plan::Plan& plan, const record::JobDirectory& job,
                                    const results::Results& results);

}  // namespace srtctl::inferencex
