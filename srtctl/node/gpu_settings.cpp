#include "srtctl/node/gpu_settings.hpp"

#include <cmath>

#include "srtctl/base/json_record.hpp"

namespace srtctl::node {
namespace {

constexpr double kClockStepMhz = 15;  // The driver rounds to the nearest clock that the GPU has.
constexpr double kLimitToleranceW = 0.5;

bool is_near(std::optional<double> found, double wanted, double tolerance) {
  return found && std::abs(*found - wanted) <= tolerance;
}

std::string describe_setting(const Gpu& gpu, std::string_view what, std::optional<double> found, double wanted,
                             std::string_view unit) {
  return fmt::format("GPU {} has {} of {}, not {} {}", gpu.index, what,
                     found ? fmt::format("{} {}", *found, unit) : "unknown size", wanted, unit);
}

void check_power_limit(const Gpu& gpu, std::optional<double> wanted, Words& faults) {
  if (!wanted || is_near(gpu.power_limit_w, *wanted, kLimitToleranceW)) return;
  faults.push_back(describe_setting(gpu, "a power limit", gpu.power_limit_w, *wanted, "W"));
}

}  // namespace

Words unmet_settings(const std::vector<Gpu>& gpus, const WantedSettings& wanted) {
  if (gpus.empty() && (wanted.sm_clock_mhz || wanted.power_limit_w))
    return {"NVML finds no GPU to read the settings from"};
  Words faults;
  for (const Gpu& gpu : gpus) {
    check_power_limit(gpu, wanted.power_limit_w, faults);
    // Either clock may match. A locked clock shows only as the current clock. While the GPU idles, an application clock
    // shows only as the application clock.
    const auto& clock = wanted.sm_clock_mhz;
    if (clock && !is_near(gpu.sm_clock_mhz, *clock, kClockStepMhz) &&
        !is_near(gpu.application_clock_mhz, *clock, kClockStepMhz)) {
      faults.push_back(describe_setting(gpu, "an SM clock", gpu.sm_clock_mhz, *clock, "MHz"));
    }
  }
  return faults;
}

Words changed_settings(const std::vector<Gpu>& gpus, const std::vector<Gpu>& before) {
  Words faults;
  for (const Gpu& gpu : gpus) {
    const Gpu* earlier = find_by(before, gpu.uuid, &Gpu::uuid);
    if (!earlier) continue;
    check_power_limit(gpu, earlier->power_limit_w, faults);
    if (const auto& clock = earlier->application_clock_mhz; clock && gpu.application_clock_mhz != clock) {
      faults.push_back(describe_setting(gpu, "an application clock", gpu.application_clock_mhz, *clock, "MHz"));
    }
  }
  return faults;
}

Result<> write_gpu_settings(const Path& file, const std::string& profile, const std::vector<Gpu>& gpus,
                            const Words& faults) {
  TRY(make_directories(file.parent_path()));
  return write_json_file(
      file, Json::Object{{"format", 1}, {"profile", profile}, {"faults", faults}, {"gpus", record_to_json(gpus)}});
}

Result<std::vector<Gpu>> read_gpu_settings(const Path& file) {
  return record_from_json<std::vector<Gpu>>(TRY(read_json_file(file))["gpus"]);
}

}  // namespace srtctl::node
