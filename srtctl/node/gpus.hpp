#pragma once

#include <optional>
#include <string>
#include <vector>

#include "srtctl/base/enums.hpp"
#include "srtctl/node/shared_library.hpp"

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

/// NVIDIA's management library. Nothing here changes a setting, or needs root.
class Nvml {
 public:
  static Result<Nvml> open();

  /// Reads all GPUs, without their `pids`. A GPU that does not answer is left out.
  std::vector<Gpu> read() const;
  /// The processes that hold a GPU. An MPS server is not among them, but its clients are.
  std::vector<int> pids_on(int index) const;

 private:
  explicit Nvml(SharedLibrary library) : library_(library) {}

  SharedLibrary library_;
  std::string driver_version_;
  std::vector<void*> devices_;  // By index; null where there is no handle.
};

/// Lists this node's GPUs. Returns none if NVIDIA's driver is not installed.
std::vector<Gpu> list_gpus();

}  // namespace srtctl::node
