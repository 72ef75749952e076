#pragma once

// How a benchmark script marks what it measured.

#include "srtctl/base/clock.hpp"
#include "srtctl/base/json.hpp"
#include "srtctl/base/text.hpp"
#include "srtctl/record/window.hpp"

namespace srtctl::node {

/// Marks the window of one concurrency. The window always refers to its own copy of the result,
/// `measured/results_concurrency_N.json`. So the script may keep its results anywhere, and may overwrite them. A
/// further window for the same concurrency is a repeat, whose result goes below `repeat_2/` and so on.
class WindowMarker {
 public:
  /// `environment` is the benchmark's environment, which names the folder for windows.
  WindowMarker(const TextMap& environment, int concurrency);

  Result<> begin();
  /// Completes the window. If `result` has its own times, they become the window's times. Otherwise the window ends
  /// now.
  Result<> complete(Json result);
  Result<> abandon(const std::string& reason);

 private:
  Result<> stop_clock();

  Path folder_;
  Path logs_;
  record::Window window_;
  std::optional<record::Window> open_;  // The latest window of the concurrency, if it has not ended.
  std::optional<Instant> begun_;        // When the window began, if this process began it.
};

/// Runs a command in the foreground, and passes on the signals that would end this process. Returns its status.
Result<int> run_measured_command(const Words& argv);

}  // namespace srtctl::node
