#pragma once

// How a benchmark script marks what it measured.

#include "srtctl/base/clock.hpp"
#include "srtctl/base/json.hpp"
#include "srtctl/base/text.hpp"
#include "srtctl/record/window.hpp"

namespace srtctl::node {

/// Marks the window of one concurrency. Its result is always a file of its own, `measured/results_concurrency_N.json`,
/// so the script may keep its results anywhere, and overwrite them. A further window for the concurrency is a repeat,
/// with a result below `repeat_2/` and so on.
class WindowMarker {
 public:
  /// `environment` is a benchmark's, and names the folder of windows.
  WindowMarker(const TextMap& environment, int concurrency);

  Result<> begin();
  /// Completes the window. The times in `result` count where it has them; otherwise the window ends now.
  Result<> complete(Json result);
  Result<> abandon(const std::string& reason);

 private:
  Result<> stop_clock();

  Path folder_;
  Path logs_;
  record::Window window_;
  std::optional<record::Window> open_;  // The latest window of the concurrency, if it has not ended.
  std::optional<Instant> begun_;        // If by this process.
};

/// Runs a command in the foreground, and passes on the signals that would end this process. Gives its status.
Result<int> run_measured_command(const Words& argv);

}  // namespace srtctl::node
