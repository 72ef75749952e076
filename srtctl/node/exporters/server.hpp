#pragma once

#include "srtctl/node/exporters/sensors.hpp"

namespace srtctl::node {

/// Serves `/metrics` and `/health` until the process is told to stop.
Result<> serve_sensors(const Sensors& sensors, const std::string& address, int port);

}  // namespace srtctl::node
