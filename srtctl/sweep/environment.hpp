#pragma once

#include "srtctl/sweep/state.hpp"

namespace srtctl::sweep {

/// Stores this process's variables with the sweep, apart from its secrets.
Result<> keep_environment(const Folder& folder);

/// The environment for sbatch. It has the submitter's variables, which the sweep has stored. Secrets are not stored, so
/// they come from this process.
TextMap submission_environment(const Folder& folder);

}  // namespace srtctl::sweep
