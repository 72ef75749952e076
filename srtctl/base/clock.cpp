#include "srtctl/base/clock.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ctime>

namespace srtctl {

double unix_now() { return Seconds(std::chrono::system_clock::now().time_since_epoch()).count(); }

std::string format_utc(double unix_time, const char* pattern) {
  const auto whole = static_cast<std::time_t>(unix_time);
  std::tm parts{};
  ::gmtime_r(&whole, &parts);
  char text[64];
  return {text, std::strftime(text, sizeof text, pattern, &parts)};
}

std::string format_duration(Seconds duration) {
  if (duration.count() < 9.95) return fmt::format("{:.1f} s", duration.count());
  const long seconds = std::lround(duration.count());
  if (seconds < 120) return fmt::format("{} s", seconds);
  if (seconds < 3600) return fmt::format("{} min {:02} s", seconds / 60, seconds % 60);
  return fmt::format("{} h {:02} min", seconds / 3600, seconds % 3600 / 60);
}

}  // namespace srtctl
