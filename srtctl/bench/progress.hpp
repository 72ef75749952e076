#pragma once

#include <cstdio>
#include <mutex>
#include <string>

#include "srtctl/base/clock.hpp"

namespace srtctl::bench {

/// Prints the client's progress. On a terminal it redraws one line. In a log it adds a line now and then.
class ProgressPrinter {
 public:
  explicit ProgressPrinter(std::FILE* stream);

  /// Any thread may call these.
  void say(std::string_view line);
  void show(std::string_view run, std::size_t done, std::size_t total, Seconds elapsed);

 private:
  std::FILE* stream_;
  bool redraws_;
  std::mutex mutex_;
  Instant last_shown_ = now();
};

}  // namespace srtctl::bench
