#pragma once

#include "srtctl/power/collect/gpu_recorder.hpp"
#include "srtctl/power/collect/watch.hpp"

namespace srtctl::power {

/// The recorders that a plan's telemetry needs, and the exporters that each recorder reads.
struct Recorders {
  std::vector<std::unique_ptr<Recorder>> all;
  GpuRecorder* gpu = nullptr;      // One of `all`, or null if the plan does not ask for it.
  std::vector<WatchSpec> watches;  // Their schedules have no origin yet.

  static Result<Recorders> create(const plan::Plan& plan, const Package& package);
};

}  // namespace srtctl::power
