#pragma once

// InferenceX's artifact `power_audit_<RESULT_FILENAME>` holds results, their aggregates and sidecars, and the power
// package behind them.

#include "srtctl/inferencex/listing.hpp"
#include "srtctl/power/audit/job_audit.hpp"

namespace srtctl::inferencex {

struct PowerArtifact {
  Path folder;
  Words problems;  // Why a point has no aggregate, or no valid power in it.
};

/// Writes the artifact of one benchmark's `points` into a new folder below `parent`. If `demands` names no producer,
/// the package must come from this build.
Result<PowerArtifact> write_power_artifact(const power::PackageAudit& source, const std::vector<results::Point>& points,
                                           const Listing& listing, const power::Demands& demands, const Path& parent);

/// Writes an artifact for each benchmark of an audited package, whichever tool wrote the package. `plan` may be empty.
/// A benchmark with a folder of its own gets a folder below `parent` too.
Result<std::vector<PowerArtifact>> write_power_artifacts(const plan::Plan& plan, const power::Package& package,
                                                         const power::JobAudit& audit, const plan::Labels& labels,
                                                         const power::Demands& demands, const Path& parent);

/// Demands the producer that the labels name, or else the package's own.
power::Demands demands_on(const power::PackageAudit& package, const plan::Labels& labels);

/// Puts a point's audit into its aggregate, and writes its sidecar with the paths that an export has.
Result<> record_audit(const power::PackageAudit& package, const power::Claim& claim, power::PointAudit& audit,
                      const Path& aggregate, const Path& sidecar_file, const Json::Object& further_keys = {});

}  // namespace srtctl::inferencex
