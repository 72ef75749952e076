#pragma once

// InferenceX's `power_audit_<RESULT_FILENAME>` artifact: results, aggregates, sidecars and the package behind them.

#include "srtctl/power/audit/point_audit.hpp"

namespace srtctl::report {

struct PowerArtifact {
  Path folder;
  Words problems;  // Why a point has no aggregate, or no valid power in it.
};

/// Writes the artifact into a new folder below `parent`. `environment` holds the variables of InferenceX's workflow.
/// Where no producer is demanded, it must be this build.
Result<PowerArtifact> write_power_artifact(const power::Package& package, const Path& parent,
                                           const TextMap& environment, const power::Demands& demands);

}  // namespace srtctl::report
