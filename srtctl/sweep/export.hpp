#pragma once

#include "srtctl/inferencex/export.hpp"
#include "srtctl/sweep/target.hpp"

namespace srtctl::sweep {

/// Exports the ended jobs of `target` for InferenceX's workflows: one job into `folder`, and each of several into
/// `folder/<job id>`, or `folder/<job id>.<member>` where they shared a job. The files of an earlier export in `folder`
/// are replaced, and no other file is touched.
Result<inferencex::Remarks> export_for_inferencex(const Target& target, const Path& folder);

}  // namespace srtctl::sweep
