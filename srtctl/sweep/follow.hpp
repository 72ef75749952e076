#pragma once

// Waiting for the true outcome: from our own files, with the queue only to say that a job is gone.

#include "srtctl/sweep/advance.hpp"

namespace srtctl::sweep {

/// Gives nothing if `interrupts` end the wait. `on_look` is called at each poll.
Result<std::optional<JobView>> wait_for(const record::JobDirectory& job, Interrupts& interrupts,
                                        const std::function<void(const JobView&)>& on_look);

/// The same for a sweep, which is moved on meanwhile. `observer.interrupts` must be set.
Result<std::optional<Progress>> wait_for(const Folder& sweep, const Observer& observer,
                                         const std::function<void(const Progress&)>& on_look);

}  // namespace srtctl::sweep
