#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>

// Measured numbers that may be unknown.
namespace srtctl {

inline std::optional<double> quotient(std::optional<double> dividend, std::optional<double> divisor) {
  return dividend && divisor > 0 ? std::optional(*dividend / *divisor) : std::nullopt;
}

/// Formats a figure for a table. An unknown figure is "-".
inline std::string figure_cell(std::optional<double> value, int places) {
  return value ? fmt::format("{:.{}f}", *value, places) : "-";
}

}  // namespace srtctl
