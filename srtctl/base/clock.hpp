#pragma once

#include <chrono>
#include <string>

namespace srtctl {

using Seconds = std::chrono::duration<double>;
using Instant = std::chrono::steady_clock::time_point;

inline Instant now() { return std::chrono::steady_clock::now(); }
inline Seconds since(Instant start) { return now() - start; }

/// Seconds since 1970 on this host's clock.
double unix_now();

/// `unix_time` in UTC, by a strftime pattern.
std::string format_utc(double unix_time, const char* pattern = "%Y-%m-%dT%H:%M:%SZ");

/// Formats a duration for people: "0.4 s", "12 s", "3 min 05 s", "2 h 10 min".
std::string format_duration(Seconds duration);

}  // namespace srtctl
