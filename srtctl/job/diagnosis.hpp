#pragma once

#include "srtctl/plan/plan.hpp"
#include "srtctl/record/job_directory.hpp"
#include "srtctl/record/verdict.hpp"

namespace srtctl::job {

/// Completes `cause` from the job's logs. It adds the line that explains the failure, the kind of fault, whether a
/// retry can help, and the end of the log. Logs only explain a failure. They never cause one.
record::Cause diagnose(record::Cause cause, const plan::Plan& plan, const record::JobDirectory& job);

/// The cause of a job's end when a file of its directory cannot be written.
record::Cause cause_of_failed_write(const Error& error);

/// Adds Slurm's report of an out-of-memory kill to `cause`. Slurm prints that report only when the whole step has
/// ended, which may be after the diagnosis.
void add_slurms_last_words(record::Cause& cause, const plan::Plan& plan, const record::JobDirectory& job);

/// Whether the step's log shows that one of its processes has crashed.
bool has_logged_a_crash(const plan::Step& step, const record::JobDirectory& job);

/// Whether the kind of fault is one that a built-in signature gives.
bool has_signature(const record::Cause& cause);

}  // namespace srtctl::job
