#pragma once

// Reads the `windows/` folder, in which the benchmark states when it measured.

#include <map>

#include "srtctl/power/curve.hpp"
#include "srtctl/power/package/layout.hpp"
#include "srtctl/power/package/manifest.hpp"

namespace srtctl::power {

struct MarkedWindow {
  std::string file;  // Relative to the package: "windows/x.json".
  WindowKey key;
  std::string result_path;  // Below the job's logs.
  std::string status;
  std::string reason;
  TimeSpan span;  // The span and `duration` are known only once the window has ended.
  double duration = 0;

  bool completed() const { return status == "completed"; }
};

struct ArtifactError {
  std::string path;
  Finding finding;
};

struct WindowScan {
  std::map<WindowKey, MarkedWindow> windows;
  std::vector<WindowKey> duplicated;
  std::vector<ArtifactError> errors;
};

/// Every well-formed window, the earliest first, whatever the manifest expects.
std::vector<MarkedWindow> marked_windows(const Package& package);

WindowScan scan_windows(const Package& package, const std::vector<WindowKey>& expected);

/// Whether two timings of one interval differ by more than both 0.5 s and 1 % of `reference`.
bool durations_disagree(double reference, double other);

}  // namespace srtctl::power
