#pragma once

#include "srtctl/inferencex/export.hpp"
#include "srtctl/sweep/target.hpp"

namespace srtctl::sweep {

/// Exports the ended jobs of `target` for InferenceX's workflows. A single job goes into `folder`. Several jobs each go
/// into `folder/<job id>`, and the members of a shared job into `folder/<job id>.<member>`. The files of an earlier
/// export in `folder` are replaced, and no other file is touched.
Result<inferencex::Remarks> export_for_inferencex(const Target& target, const Path& folder);

}  // namespace srtctl::sweep
