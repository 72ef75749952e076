#pragma once

#include "srtctl/sweep/target.hpp"

namespace srtctl::sweep {

/// Lays out the results of ended jobs as InferenceX's workflows find them in their workspace: one job's in `folder`,
/// and each of a sweep's in `folder/<job id>`. Gives what could not be exported, and why.
Result<Words> export_for_inferencex(const Target& target, const Path& folder);

}  // namespace srtctl::sweep
