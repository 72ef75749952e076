#pragma once

#include <optional>
#include <string>
#include <vector>

#include "srtctl/base/enums.hpp"
#include "srtctl/base/result.hpp"

namespace srtctl::node {

/// One GPU at one moment. A reading that the GPU cannot report is absent.
struct Gpu {
  int index = 0;
  std::string name;
  std::string uuid;
  std::string driver_version;
  std::optional<double> memory_used_mib;
  std::optional<double> memory_total_mib;
  std::optional<double> sm_clock_mhz;
  std::optional<double> application_clock_mhz;  // The SM clock that Slurm's --gpu-freq asks for.
  std::optional<double> memory_clock_mhz;
  std::optional<double> power_limit_w;  // The limit that is in force.
  std::optional<double> power_w;
  std::optional<double> energy_mj;  // Since the driver was loaded.
  std::optional<double> temperature_c;
  std::optional<double> utilization_percent;
  std::optional<double> clock_reasons;  // NVML's bit mask of the reasons that lower the clocks.
  std::vector<int> pids;                // The compute processes that use the GPU.
};
BOOST_DESCRIBE_STRUCT(Gpu, (),
                      (index, name, uuid, driver_version, memory_used_mib, memory_total_mib, sm_clock_mhz,
                       application_clock_mhz, memory_clock_mhz, power_limit_w, power_w, energy_mj, temperature_c,
                       utilization_percent, clock_reasons, pids))

enum class Pids { left_out, included };

/// Reads all GPUs through NVIDIA's management library, which changes no setting and needs no root. A GPU that does not
/// answer is left out.
Result<std::vector<Gpu>> read_gpus(Pids pids);

/// Lists this node's GPUs. Returns none if NVIDIA's driver is not installed.
inline std::vector<Gpu> list_gpus() { return read_gpus(Pids::included).value_or(std::vector<Gpu>{}); }

}  // namespace srtctl::node
