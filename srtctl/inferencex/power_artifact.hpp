#pragma once

// InferenceX's `power_audit_<RESULT_FILENAME>` artifact: results, aggregates, sidecars and the package behind them.

#include "srtctl/inferencex/listing.hpp"
#include "srtctl/power/audit/job_audit.hpp"
#include "srtctl/results/read.hpp"

namespace srtctl::inferencex {

struct PowerArtifact {
  Path folder;
  Words problems;  // Why a point has no aggregate, or no valid power in it.
};

/// Writes the artifact of one benchmark's `points` into a new folder below `parent`. Where no producer is demanded, it
/// must be this build.
Result<PowerArtifact> write_power_artifact(const power::PackageAudit& source, const std::vector<results::Point>& points,
                                           const Listing& listing, const power::Demands& demands, const Path& parent);

/// The same for each benchmark of a package that has been audited, whichever tool wrote it. `plan` may be empty. A
/// benchmark with a folder of its own gets one below `parent` too.
Result<std::vector<PowerArtifact>> write_power_artifacts(const plan::Plan& plan, const power::Package& package,
                                                         const power::JobAudit& audit, const plan::Labels& labels,
                                                         const power::Demands& demands, const Path& parent);

/// At the end of a job whose plan asks for that: each benchmark's artifact, in the job's directory. Fails if any point
/// has a problem.
Result<> write_planned_power_artifacts(const plan::Plan& plan, const record::JobDirectory& job,
                                       const results::Results& results);

}  // namespace srtctl::inferencex
