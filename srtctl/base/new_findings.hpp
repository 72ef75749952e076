#pragma once

#include "srtctl/base/diagnostics.hpp"

namespace srtctl {

/// The findings of `after` that `before` does not have. One that has only moved, in its file or to another, is not new.
Diagnostics new_findings(const Diagnostics& before, const Diagnostics& after);

}  // namespace srtctl
