#pragma once

#include "srtctl/power/package/cpu_samples.hpp"

namespace srtctl::power {

/// The sockets of the best source on a CPU exporter's page. Fails if it has none.
Result<CpuReading> parse_cpu_page(std::string_view page);

}  // namespace srtctl::power
