#pragma once

// A job's results, laid out as InferenceX's workflows find them in their workspace.

#include "srtctl/base/secrets.hpp"
#include "srtctl/results/read.hpp"

namespace srtctl::inferencex {

/// What a caller should hear of an export.
struct Remarks {
  Words problems;  // What could not be exported, and why.
  Words warnings;  // Where the labels disagreed with what ran.
};

/// Exports a job that has ended into the empty `folder`. Each of a recipe's `benchmarks` gets `folder/NAME`.
/// `labels` serve the benchmarks that have none of their own. Without any, only raw results are written.
Result<Remarks> export_job(const plan::Plan& plan, const record::JobDirectory& job, const record::Verdict& verdict,
                           const std::optional<plan::Labels>& labels, const Secrets& secrets, const Path& folder);

}  // namespace srtctl::inferencex
