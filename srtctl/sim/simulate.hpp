#pragma once

#include "srtctl/plan/plan.hpp"

namespace srtctl::sim {

/// `plan` with the same nodes, ports, probes, logs and order, in which `srtctl sim` plays every program that needs a
/// GPU, an image or weights. The native client and a custom benchmark run for real, on the bare host.
plan::Plan simulate(const plan::Plan& plan);

}  // namespace srtctl::sim
