#pragma once

// The names of CPU power sensors, as firmware, exporters and the package spell them.

#include <optional>
#include <string_view>

#include "srtctl/base/enums.hpp"

namespace srtctl::power {

/// `total` is a whole Grace socket; the rails do not add up to it. `module` includes the GPUs.
BOOST_DEFINE_ENUM_CLASS(CpuDomain, total, cpu_rail, soc, dram, module, other)

struct CpuLabel {
  CpuDomain domain = CpuDomain::other;
  std::optional<int> socket;
};

/// What an ACPI meter measures, from a label such as "Grace Power Socket 0".
CpuLabel classify_cpu_label(std::string_view label);

/// One way to measure a socket.
struct CpuSource {
  std::string_view name;
  std::string_view metric;
  std::string_view sensor;  // In the package, this name follows `CPU<n>:`.
};

constexpr CpuSource kAcpiSource{"acpi", "cpu_power_acpi_watts", "cpuSidePowerUsageW"};
constexpr CpuSource kDcgmSource{"dcgm", "cpu_power_dcgm_watts", "cpuPowerUsageW"};
constexpr CpuSource kRaplSource{"rapl", "cpu_power_rapl_watts", "cpuPackagePowerUsageW"};
/// In order of preference.
constexpr CpuSource kCpuSources[] = {kAcpiSource, kDcgmSource, kRaplSource};

constexpr int kDcgmCpuPowerField = 1130;

}  // namespace srtctl::power
