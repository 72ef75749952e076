#pragma once

#include "srtctl/power/package/cpu_samples.hpp"

namespace srtctl::power {

/// Parses a CPU exporter's page, and returns the sockets of the best source on it. Fails if the page has no socket.
Result<CpuReading> parse_cpu_page(std::string_view page);

}  // namespace srtctl::power
