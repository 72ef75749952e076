#pragma once

#include <optional>
#include <string>
#include <vector>

#include "srtctl/base/enums.hpp"

namespace srtctl::node {

/// One GPU at one moment. What it cannot report is absent.
struct Gpu {
  int index = 0;
  std::string name;
  std::string uuid;
  std::string driver_version;
  std::optional<double> memory_used_mib;
  std::optional<double> memory_total_mib;
  std::optional<double> sm_clock_mhz;
  std::optional<double> memory_clock_mhz;
  std::optional<double> power_limit_w;  // The one in force.
  std::vector<int> pids;                // The compute processes that hold it.
};
BOOST_DESCRIBE_STRUCT(Gpu, (),
                      (index, name, uuid, driver_version, memory_used_mib, memory_total_mib, sm_clock_mhz,
                       memory_clock_mhz, power_limit_w, pids))

/// This node's GPUs; none where NVIDIA's driver is not there.
std::vector<Gpu> list_gpus();

}  // namespace srtctl::node
