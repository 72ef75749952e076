#pragma once

// InferenceX's `power_audit_<RESULT_FILENAME>` artifact: results, aggregates, sidecars and the package behind them.

#include "srtctl/plan/plan.hpp"
#include "srtctl/power/audit/point_audit.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::report {

struct PowerArtifact {
  Path folder;
  Words problems;  // Why a point has no aggregate, or no valid power in it.
};

/// Writes the artifact into a new folder below `parent`. `environment` holds the variables of InferenceX's workflow.
/// Where no producer is demanded, it must be this build.
Result<PowerArtifact> write_power_artifact(const power::Package& package, const Path& parent,
                                           const TextMap& environment, const power::Demands& demands);

/// At the end of a job: the same in its directory, if its plan asks for that. The plan's variables lie over
/// `environment`. Fails if any point has a problem.
Result<> write_planned_power_artifact(const plan::Plan& plan, const record::JobDirectory& job, TextMap environment);

}  // namespace srtctl::report
