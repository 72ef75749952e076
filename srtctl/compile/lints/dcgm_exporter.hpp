#pragma once

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// The command line and the counter file of the dcgm-exporter that measures power. A step that starts it through a
/// script is not judged.
void lint_dcgm_exporter(const Job& job, const plan::Step& step, Diagnostics& findings);

}  // namespace srtctl::compile
