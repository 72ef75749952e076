#pragma once

#include "srtctl/sweep/submitter.hpp"

namespace srtctl::sweep {

/// Does whatever the sweep's state calls for now: settles the jobs that have ended, excludes faulty nodes, stops on
/// repeated failure, submits, retries and releases. It is called by `apply`, by `wait`, by a canary that serves
/// and by each job as it ends; any number of calls do no harm.
Result<Progress> advance(const Folder& folder, const Observer& observer = {});

/// The sweep's lock. Other users cannot take it, because the sweep would not recognise the jobs that they submit.
Result<Descriptor> lock_as_owner(const Folder& folder);

/// Stops the sweep, and cancels its jobs. Gives their ids.
Result<Words> cancel(const Folder& folder);

}  // namespace srtctl::sweep
