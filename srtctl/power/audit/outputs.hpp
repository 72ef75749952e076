#pragma once

// Writes the two files that InferenceX keeps of an audit: the aggregate, and the validation file (the sidecar).

#include "srtctl/power/audit/point_audit.hpp"

namespace srtctl::power {

/// Replaces the power keys of the aggregate in `file`. If that fails, the file stays as it is, and the reason is added
/// to the point's GPU and CPU verdicts.
void patch_aggregate(const Path& file, const PackageAudit& package, PointAudit& point);

Json sidecar_of(const PackageAudit& package, const Claim& claim, const PointAudit& point);
/// Creates the folders above `file` too.
Result<> write_sidecar(const Path& file, const Json& sidecar);
/// `power_validation_<stem>.json` beside the result.
Path sidecar_path_for(const Path& result);

std::string describe(const PackageAudit& package, const PointAudit& point);

}  // namespace srtctl::power
