#pragma once

// judge_scores() applies InferenceX's check to the scores that an eval leaves.

#include "srtctl/plan/benchmark.hpp"
#include "srtctl/record/verdict.hpp"

namespace srtctl::results {

/// The folder of an eval's files, below its benchmark's logs.
constexpr std::string_view kEvalFolder = "eval_results";

/// Gives `outcome` the scores in `folder` as its finding, and a cause if they do not pass.
void judge_scores(record::BenchmarkOutcome& outcome, const plan::Scoring& scoring, const Path& folder);

}  // namespace srtctl::results
