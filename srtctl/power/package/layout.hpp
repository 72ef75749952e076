#pragma once

#include <functional>

#include "srtctl/base/json.hpp"

namespace srtctl::power {

/// The paths of the files in a power package.
struct Package {
  Path root;
  Path logs;  // The folder from which the windows' result paths start.
  /// Reads the result that a window points at. The audit does not open clients' files by itself.
  std::function<Result<Json>(const Path&)> read_result;

  Path manifest() const { return root / "manifest.json"; }
  Path samples() const { return root / "samples.csv"; }
  Path windows() const { return root / "windows"; }
  Path cpu() const { return root / "cpu"; }
  Path cpu_samples() const { return cpu() / "samples.csv"; }
  Path cpu_manifest() const { return cpu() / "cpu_manifest.json"; }

  // Only srtctl uses these files. Other readers of the format ignore them.
  Path health_samples() const { return root / "gpu_health.csv"; }
  Path health_summary() const { return root / "gpu_health.json"; }
};

}  // namespace srtctl::power
