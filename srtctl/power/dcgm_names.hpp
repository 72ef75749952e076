#pragma once

// dcgm-exporter's names for what is recorded beside the watts. The built-in GPU exporter uses them too.

#include <string_view>

namespace srtctl::power::dcgm {

constexpr std::string_view kEnergy = "DCGM_FI_DEV_TOTAL_ENERGY_CONSUMPTION";
constexpr std::string_view kPowerLimit = "DCGM_FI_DEV_ENFORCED_POWER_LIMIT";
constexpr std::string_view kSmClock = "DCGM_FI_DEV_SM_CLOCK";
constexpr std::string_view kMemoryClock = "DCGM_FI_DEV_MEM_CLOCK";
constexpr std::string_view kMemoryUsed = "DCGM_FI_DEV_FB_USED";
constexpr std::string_view kClockReasons = "DCGM_FI_DEV_CLOCKS_EVENT_REASONS";
constexpr std::string_view kOlderClockReasons = "DCGM_FI_DEV_CLOCK_THROTTLE_REASONS";
/// What newer exporters are reported to call the power metric when they are given no counter file.
constexpr std::string_view kRenamedPower = "DCGM_FI_DEV_BOARD_POWER_WATTS";

}  // namespace srtctl::power::dcgm
