#pragma once

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// Checks the command line and the counter file of the dcgm-exporter that measures power. A step that starts the
/// exporter through a script is not checked.
void lint_dcgm_exporter(const Job& job, const plan::Step& step, Diagnostics& findings);

}  // namespace srtctl::compile
