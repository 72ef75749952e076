#pragma once

#include "srtctl/base/files.hpp"
#include "srtctl/plan/plan.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::power {

/// The names of what a power package holds.
struct Package {
  Path root;
  Path logs;  // What the windows' result paths start from.

  Path manifest() const { return root / "manifest.json"; }
  Path samples() const { return root / "samples.csv"; }
  Path windows() const { return root / "windows"; }
  Path cpu() const { return root / "cpu"; }
  Path cpu_samples() const { return cpu() / "samples.csv"; }
  Path cpu_manifest() const { return cpu() / "cpu_manifest.json"; }

  // Ours alone: other readers of the format pass over them.
  Path health_samples() const { return root / "gpu_health.csv"; }
  Path health_summary() const { return root / "gpu_health.json"; }
};

/// Where the plan says, else under the default name.
Package package_of(const plan::Plan& plan, const record::JobDirectory& job);
/// The same, by the plan that the job has on disk, if any.
Package package_of(const record::JobDirectory& job);

}  // namespace srtctl::power
