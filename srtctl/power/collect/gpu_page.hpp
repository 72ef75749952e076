#pragma once

#include "srtctl/plan/telemetry.hpp"
#include "srtctl/power/package/finding.hpp"
#include "srtctl/power/package/gpu_reading.hpp"

namespace srtctl::power {

struct GpuPage {
  std::vector<GpuReading> readings;  // By index.
  Findings findings;                 // Why readings were dropped.
};

GpuPage parse_gpu_page(std::string_view page, const plan::GpuMapping& mapping);

}  // namespace srtctl::power
