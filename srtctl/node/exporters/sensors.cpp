#include "srtctl/node/exporters/sensors.hpp"

#include "srtctl/base/text.hpp"

namespace srtctl::node {

Result<Sensors> open_cpu_sensors(std::string_view source, const Path& hwmon_root, const Path& powercap_root) {
  // ACPI comes first because it alone sees a whole Grace socket.
  const std::pair<std::string_view, std::function<Result<Sensors>()>> openers[] = {
      {"acpi", [&] { return open_acpi_sensors(hwmon_root); }},
      {"dcgm", open_dcgm_cpu_sensors},
      {"rapl", [&] { return open_rapl_sensors(powercap_root); }},
  };
  Words failures;
  for (const auto& [name, open] : openers) {
    if (source != name && source != "auto") continue;
    auto sensors = open();
    if (sensors) return sensors;
    failures.push_back(fmt::format("{}: {}", name, sensors.error().message));
  }
  return fail("this node has no CPU power sensor ({})", join(failures, "; "));
}

std::string read_attribute(const Path& file) { return std::string(trim(read_file(file, kMebibyte).value_or(""))); }

}  // namespace srtctl::node
