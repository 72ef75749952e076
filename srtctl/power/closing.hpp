#pragma once

// Closes a power package, by writing its final manifest.

#include "srtctl/power/audit/job_audit.hpp"

namespace srtctl::power {

/// Takes a lock that shows that the package's collector is alive. The descriptor is invalid if another process holds
/// the lock, or if the file system has no locks.
Descriptor claim_package(const Package& package);

/// Judges the files on disk, and writes `manifest` with the verdict. A window that is still running is marked
/// `interrupted` only if the benchmark has ended, because a live benchmark might still write that window.
Result<JobAudit> close_package(const Package& package, Json manifest, bool benchmark_reaped);

/// Writes the final manifest for a package whose collector was killed. Returns nothing if there is no package, if the
/// package is final already, or if its collector still runs.
Result<std::optional<JobAudit>> close_abandoned_package(const Package& package);

/// Writes the final manifest of a package that was cut out of a larger package. `manifest` is that of the larger
/// package, and `windows` are the windows that were copied.
Result<PackageAudit> close_cut_package(const Package& package, Json manifest, const std::vector<WindowKey>& windows);

}  // namespace srtctl::power
