#pragma once

#include "srtctl/sweep/submitter.hpp"

namespace srtctl::sweep {

/// Does whatever the sweep's state calls for now. It settles the jobs that have ended, excludes faulty nodes, stops the
/// sweep after repeated failures, and submits, retries and releases jobs. `apply`, `wait`, a canary that serves and
/// each job that ends all call it. Extra calls do no harm.
Result<Progress> advance(const Folder& folder, const Observer& observer = {});

/// Takes the sweep's lock. Only the owner can, because the sweep would not recognise jobs that another user submits.
Result<Descriptor> lock_as_owner(const Folder& folder);

/// Stops the sweep, and cancels its jobs. Gives their ids.
Result<Words> cancel(const Folder& folder);

}  // namespace srtctl::sweep
