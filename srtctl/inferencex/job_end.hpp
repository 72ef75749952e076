#pragma once

#include "srtctl/results/read.hpp"

namespace srtctl::inferencex {

/// Adds what InferenceX's workflows expect in the directory of a job that has measured power.
///  - AgentX only marks its window, so each of its aggregates gets the audit's figures, and a sidecar.
///  - Any other benchmark of a completed job gets its power artifact, if the plan asks for that.
Result<> add_power_files(const plan::Plan& plan, const record::JobDirectory& job, const results::Results& results,
                         bool is_completed);

}  // namespace srtctl::inferencex
