#pragma once

#include "srtctl/process/child.hpp"

namespace srtctl::job {

/// Reads a log as it grows. The file may be written from another host, so it is polled.
class LogFollower {
 public:
  LogFollower(Path file, process::BytesHandler on_line)
      : file_(std::move(file)), lines_(process::by_lines(std::move(on_line))) {}

  /// Passes on the lines that were added, up to a few MiB. Returns false if there were none.
  bool poll() {
    const std::string bytes = read_part(file_, offset_, 4 * kMebibyte);
    offset_ += bytes.size();
    lines_(bytes);
    return !bytes.empty();
  }

 private:
  Path file_;
  process::BytesHandler lines_;
  std::size_t offset_ = 0;
};

}  // namespace srtctl::job
