#pragma once

#include "srtctl/process/child.hpp"

namespace srtctl::process {

struct Output {
  Exit exit;
  std::string out;
  std::string err;
  bool timed_out = false;
};

constexpr Seconds kNoTimeLimit = Seconds::max();

/// A short command whose output is collected. It is killed when its time is up, or when this object is destroyed.
class Capture {
 public:
  /// `on_done` is never called before the constructor returns, and may destroy the Capture.
  Capture(EventLoop& loop, const Command& command, Seconds time_limit, std::function<void(Result<Output>)> on_done);

 private:
  Output output_;
  Timer deadline_;
  std::unique_ptr<Child> child_;
};

/// Runs a command to its end. Fails only if it cannot be started.
Result<Output> run(const Command& command, Seconds time_limit = kNoTimeLimit);

/// The standard output of a command that must succeed; otherwise an error that quotes its standard error.
Result<std::string> output_of(const Command& command, Seconds time_limit = kNoTimeLimit);

}  // namespace srtctl::process
