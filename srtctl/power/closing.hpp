#pragma once

// The last step in the life of a package: its final manifest.

#include "srtctl/power/audit/job_audit.hpp"

namespace srtctl::power {

/// A lock that shows a collector to be alive. Not valid if another holds it, or the file system has no locks.
Descriptor claim_package(const Package& package);

/// Judges the files as they are on disk, and writes `manifest` with the verdict. A window that is still running becomes
/// `interrupted` only if the benchmark, which might yet write it, is gone.
Result<JobAudit> close_package(const Package& package, Json manifest, bool benchmark_reaped);

/// Gives a final manifest to the package of a job whose collector was killed outright. Gives nothing if there is no
/// package, if it is final, or if its collector still runs.
Result<std::optional<JobAudit>> close_abandoned_package(const Package& package);

/// Writes the final manifest of a package that is made of parts of another. `manifest` is the other's, and `windows`
/// are those that were taken over.
Result<PackageAudit> close_cut_package(const Package& package, Json manifest, const std::vector<WindowKey>& windows);

}  // namespace srtctl::power
