#pragma once

#include <string>

#include "srtctl/base/json.hpp"

namespace srtctl::record {

/// The GPU-hours of one or more jobs, split by what the GPUs were doing.
struct GpuHours {
  double container_start = 0;  // Waiting for the container of a worker, a service or the running benchmark.
  double model_load = 0;       // The rest of the time until the server had answered.
  double warm_up = 0;          // A benchmark's time outside its points.
  double measurement = 0;
  double evals = 0;
  double serving = 0;  // The time outside the points, in a job that serves until it is stopped.
  double teardown = 0;
  double lost = 0;  // The whole of a job that delivered nothing, and the time for which a failed job kept its nodes.

  double total() const;
  GpuHours& operator+=(const GpuHours& more);
  /// One line: "GPU-hours: 1.50 (container start 0.10, model load 0.90, ...)".
  std::string describe(bool simulated) const;
};
BOOST_DESCRIBE_STRUCT(GpuHours, (), (container_start, model_load, warm_up, measurement, evals, serving, teardown, lost))

}  // namespace srtctl::record
