#pragma once

// An export holds a job's results in the layout that InferenceX's workflows expect in their workspace.

#include "srtctl/base/secrets.hpp"
#include "srtctl/results/read.hpp"

namespace srtctl::inferencex {

/// What the caller should tell the user about an export.
struct Remarks {
  Words problems;  // What could not be exported, and why.
  Words warnings;  // Where the labels disagreed with what ran.
};

/// Exports a job that has ended into the empty `folder`. Each of a recipe's `benchmarks` gets `folder/NAME`. A
/// benchmark that has no labels of its own uses `labels`. If those are absent too, only raw results are written.
Result<Remarks> export_job(const plan::Plan& plan, const record::JobDirectory& job, const record::Verdict& verdict,
                           const std::optional<plan::Labels>& labels, const Secrets& secrets, const Path& folder);

}  // namespace srtctl::inferencex
