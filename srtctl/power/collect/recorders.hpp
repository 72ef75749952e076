#pragma once

#include "srtctl/power/collect/cpu_recorder.hpp"
#include "srtctl/power/collect/engine_recorder.hpp"
#include "srtctl/power/collect/gpu_recorder.hpp"
#include "srtctl/power/collect/watch.hpp"

namespace srtctl::power {

/// The recorders that a plan's telemetry needs, and the exporters that each recorder reads.
struct Recorders {
  // A recorder is null if the plan does not ask for it.
  std::unique_ptr<GpuRecorder> gpu;
  std::unique_ptr<CpuRecorder> cpu;
  std::unique_ptr<CpuRecorder> cpu_log;
  std::unique_ptr<EngineRecorder> engines;
  std::vector<WatchSpec> watches;  // Their schedules have no origin yet.

  static Result<Recorders> create(const plan::Plan& plan, const Package& package);
};

}  // namespace srtctl::power
