#pragma once

// The last step in the life of a package: its final manifest.

#include "srtctl/power/audit/package_audit.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::power {

/// A lock that shows a collector to be alive. Not valid if another holds it, or the file system has no locks.
Descriptor claim_package(const Package& package);

/// Judges the files as they are on disk, and writes `manifest` with the verdict. A window that is still running becomes
/// `interrupted` only if the benchmark, which might yet write it, is gone.
Result<PackageAudit> close_package(const Package& package, Json manifest, bool benchmark_reaped);

/// Gives a final manifest to the package of a job whose collector was killed outright. Does nothing if there is no
/// package, if it is final, or if its collector still runs.
Result<> close_abandoned_package(const record::JobDirectory& job);

}  // namespace srtctl::power
