#pragma once

// The built-in power exporters. Each `open_` function finds one kind of sensor on this node, or says why there is none.

#include <functional>
#include <string>

#include "srtctl/base/files.hpp"

namespace srtctl::node {

/// Reads the sensors now, and returns a page of Prometheus text.
using Sensors = std::function<std::string()>;

/// NVIDIA GPUs, under dcgm-exporter's metric names.
Result<Sensors> open_nvml_sensors();

Result<Sensors> open_acpi_sensors(const Path& hwmon_root);
Result<Sensors> open_rapl_sensors(const Path& powercap_root);
Result<Sensors> open_dcgm_cpu_sensors();

/// `source` is `acpi`, `dcgm`, `rapl`, or `auto` for the first of these that the node has.
Result<Sensors> open_cpu_sensors(std::string_view source, const Path& hwmon_root, const Path& powercap_root);

/// Serves `/metrics` and `/health` until the process is told to stop.
Result<> serve_sensors(const Sensors& sensors, const std::string& address, int port);

/// The one line of a file in sysfs; empty if it cannot be read.
std::string read_attribute(const Path& file);

}  // namespace srtctl::node
