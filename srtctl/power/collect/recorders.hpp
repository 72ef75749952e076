#pragma once

#include "srtctl/power/collect/cpu_recorder.hpp"
#include "srtctl/power/collect/engine_recorder.hpp"
#include "srtctl/power/collect/gpu_recorder.hpp"
#include "srtctl/power/collect/watch.hpp"

namespace srtctl::power {

/// All that a plan's telemetry asks to have recorded, and where each page is to be had.
struct Recorders {
  // Null where the plan does not ask for it.
  std::unique_ptr<GpuRecorder> gpu;
  std::unique_ptr<CpuRecorder> cpu;
  std::unique_ptr<CpuRecorder> cpu_log;
  std::unique_ptr<EngineRecorder> engines;
  std::vector<WatchSpec> watches;  // Their schedules have no origin yet.

  static Result<Recorders> create(const plan::Plan& plan, const Package& package);
};

}  // namespace srtctl::power
