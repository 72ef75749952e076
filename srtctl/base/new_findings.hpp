#pragma once

#include "srtctl/base/diagnostics.hpp"

namespace srtctl {

/// The findings of `after` that `before` does not have. A finding is not new if it has only moved, within its file or
/// to another file.
Diagnostics new_findings(const Diagnostics& before, const Diagnostics& after);

}  // namespace srtctl
