#pragma once

// The scores that an eval of InferenceX's leaves.

#include "srtctl/plan/benchmark.hpp"
#include "srtctl/record/verdict.hpp"

namespace srtctl::results {

/// Below a benchmark's logs.
constexpr std::string_view kEvalFolder = "eval_results";

/// Gives `outcome` the scores in `folder` as its finding, and a cause if they do not pass.
void judge_scores(record::BenchmarkOutcome& outcome, const plan::Scoring& scoring, const Path& folder);

}  // namespace srtctl::results
