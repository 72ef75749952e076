#include <map>

#include "srtctl/base/text.hpp"
#include "srtctl/node/exporters/sensors.hpp"
#include "srtctl/power/package/cpu_sensors.hpp"
#include "srtctl/power/prometheus.hpp"

namespace srtctl::node {
namespace {

struct AcpiChannel {
  Path file;  // The file holds microwatts.
  bool labelled = false;
  TextMap labels;
};

constexpr std::string_view kAverageSuffix = "_average";

AcpiChannel acpi_channel(const Path& meter, const Path& file) {
  std::string name = file.filename();
  name.resize(name.size() - kAverageSuffix.size());
  std::string label = read_attribute(file.parent_path() / (name + "_oem_info"));
  if (label.empty()) label = read_attribute(file.parent_path() / (name + "_label"));
  const power::CpuLabel meaning = power::classify_cpu_label(label);
  return {file,
          !label.empty(),
          {{"sensor", meter.filename() / name},
           {"type", std::string(name_of(meaning.domain == power::CpuDomain::module ? power::CpuDomain::other
                                                                                   : meaning.domain))},
           {"socket", meaning.socket ? std::to_string(*meaning.socket) : ""},
           {"oem_info", label.empty() ? name : label},
           {"source", std::string(power::kAcpiSource.name)}}};
}

/// Channels are keyed by their real path, because one channel may appear both in a meter's folder and in its `device/`.
void add_channels_of(const Path& meter, std::map<Path, AcpiChannel>& channels) {
  for (const Path& folder : {meter, meter / "device"}) {
    for (const Path& file : list_folder(folder)) {
      const std::string name = file.filename();
      if (!name.starts_with("power") || !name.ends_with(kAverageSuffix)) continue;
      std::error_code error;
      const Path real = std::filesystem::canonical(file, error);
      if (error) continue;
      if (!channels.contains(real) || !channels[real].labelled) channels[real] = acpi_channel(meter, file);
    }
  }
}

std::string acpi_page(const std::map<Path, AcpiChannel>& channels) {
  std::string page;
  power::append_gauge_heading(page, power::kAcpiSource.metric, "Power in watts, from an ACPI meter.");
  for (const auto& [real, channel] : channels) {
    const auto microwatts = parse_integer(read_attribute(channel.file));
    if (microwatts < 0) continue;
    power::append_metric(page, power::kAcpiSource.metric, channel.labels, static_cast<double>(*microwatts) / 1e6);
  }
  return page;
}

}  // namespace

Result<Sensors> open_acpi_sensors(const Path& hwmon_root) {
  std::map<Path, AcpiChannel> channels;
  for (const Path& meter : list_folder(hwmon_root)) {
    // Kernels up to 6.14 have only `device/name`.
    const Words names{read_attribute(meter / "name"), read_attribute(meter / "device/name")};
    if (meter.filename().native().starts_with("hwmon") && has(names, "power_meter")) add_channels_of(meter, channels);
  }
  if (channels.empty()) return fail("there is no power_meter with a channel in {}", hwmon_root);
  // Most x86 servers have a meter too, but that meter measures the whole machine.
  if (std::ranges::none_of(channels, [](const auto& entry) { return entry.second.labels.get("type") == "total"; })) {
    return fail("no power_meter in {} measures a whole socket", hwmon_root);
  }
  return [channels] { return acpi_page(channels); };
}

}  // namespace srtctl::node
