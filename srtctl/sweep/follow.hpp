#pragma once

// Waits for the outcome of a job or a sweep. The outcome comes from srtctl's own files. Slurm's queue only tells that a
// job is gone.

#include "srtctl/sweep/advance.hpp"

namespace srtctl::sweep {

/// Gives nothing if `interrupts` end the wait. `on_look` is called at each poll.
Result<std::optional<JobView>> wait_for(const record::JobDirectory& job, Interrupts& interrupts,
                                        const std::function<void(const JobView&)>& on_look);

/// Waits for a sweep in the same way, and advances the sweep meanwhile. `observer.interrupts` must be set.
Result<std::optional<Progress>> wait_for(const Folder& sweep, const Observer& observer,
                                         const std::function<void(const Progress&)>& on_look);

}  // namespace srtctl::sweep
