#include "srtctl/node/exporters/sensors.hpp"
#include "srtctl/node/gpus.hpp"
#include "srtctl/plan/telemetry.hpp"
#include "srtctl/power/dcgm_names.hpp"
#include "srtctl/power/prometheus.hpp"

namespace srtctl::node {
namespace {

std::string gpu_page(const std::vector<Gpu>& gpus) {
  struct Family {
    std::string_view name;
    std::optional<double> Gpu::* value;
    std::string_view help;
  };
  const plan::GpuMapping names;
  const Family families[] = {
      {names.power_metric, &Gpu::power_w, "Board power in watts."},
      {power::dcgm::kEnergy, &Gpu::energy_mj, "Millijoules used since the driver was loaded."},
      {power::dcgm::kPowerLimit, &Gpu::power_limit_w, "The power limit in force in watts."},
      {names.utilization_metric, &Gpu::utilization_percent, "Percentage of the time in which a kernel ran."},
      {names.temperature_metric, &Gpu::temperature_c, "Die temperature in degrees Celsius."},
      {power::dcgm::kSmClock, &Gpu::sm_clock_mhz, "Multiprocessor clock in megahertz."},
      {power::dcgm::kMemoryClock, &Gpu::memory_clock_mhz, "Memory clock in megahertz."},
      {power::dcgm::kMemoryUsed, &Gpu::memory_used_mib, "Mebibytes of memory in use."},
      {power::dcgm::kClockReasons, &Gpu::clock_reasons, "Bit mask of what holds the clocks down."},
  };
  std::string page;
  for (const Family& family : families) {
    power::append_gauge_heading(page, family.name, family.help);
    for (const Gpu& gpu : gpus) {
      const TextMap labels{
          {names.index_label, std::to_string(gpu.index)}, {names.identity_label, gpu.uuid}, {"model", gpu.name}};
      if (const auto value = gpu.*family.value) power::append_metric(page, family.name, labels, *value);
    }
  }
  return page;
}

}  // namespace

Result<Sensors> open_nvml_sensors() {
  const auto gpus = read_gpus(Pids::left_out);
  if (!gpus) {
    return fail("NVIDIA's driver cannot be used: {}", gpus.error().message)
        .help("for other GPUs, name their exporter in `telemetry.dcgm_exporter` with `kind: custom`");
  }
  if (std::ranges::none_of(*gpus, [](const Gpu& gpu) { return gpu.power_w.has_value(); })) {
    return fail("no GPU that this process can see reports its power");
  }
  return [] { return gpu_page(read_gpus(Pids::left_out).value()); };
}

}  // namespace srtctl::node
