#include "srtctl/bench/progress.hpp"

#include "srtctl/base/terminal.hpp"

namespace srtctl::bench {
namespace {

constexpr std::string_view kClearLine = "\r\x1b[K";
constexpr Seconds kTerminalInterval{0.25};
constexpr Seconds kLogInterval{15};

}  // namespace

ProgressPrinter::ProgressPrinter(std::FILE* stream) : stream_(stream), redraws_(takes_escape_codes(stream)) {}

void ProgressPrinter::say(std::string_view line) {
  const std::lock_guard lock(mutex_);
  print(fmt::format("{}{}\n", redraws_ ? kClearLine : "", line), stream_);
  last_shown_ = now();
}

void ProgressPrinter::show(std::string_view run, std::size_t done, std::size_t total, Seconds elapsed) {
  const std::lock_guard lock(mutex_);
  if (since(last_shown_) < (redraws_ ? kTerminalInterval : kLogInterval)) return;
  last_shown_ = now();
  std::string line = fmt::format("{}: {} of {} requests done", run, done, total);
  if (done > 0) {
    line += fmt::format(", about {} left",
                        format_duration(elapsed * static_cast<double>(total - done) / static_cast<double>(done)));
  }
  print(redraws_ ? std::string(kClearLine) + line : line + "\n", stream_);
}

}  // namespace srtctl::bench
