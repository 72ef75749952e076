#pragma once

#include "srtctl/sweep/state.hpp"

namespace srtctl::sweep {

/// Stores this process's variables with the sweep, apart from its secrets.
Result<> keep_environment(const Folder& folder);

/// What to submit with: the submitter's variables, which the sweep keeps, and this process's secrets, which it does
/// not.
TextMap submission_environment(const Folder& folder);

}  // namespace srtctl::sweep
