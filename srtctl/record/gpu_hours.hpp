#pragma once

#include <string>

#include "srtctl/base/json.hpp"

namespace srtctl::record {

/// What the GPUs of a job, or of several, were held for.
struct GpuHours {
  double container_start = 0;  // While the container of a worker, of a service or of the running benchmark was awaited.
  double model_load = 0;       // The rest of the time until the server had answered.
  double warm_up = 0;          // A benchmark's time outside its points.
  double measurement = 0;
  double evals = 0;
  double serving = 0;  // Of a job that serves until it is stopped, outside its points.
  double teardown = 0;
  double lost = 0;  // All of a job that delivered nothing, and the time for which a failed job was held.

  double total() const;
  GpuHours& operator+=(const GpuHours& more);
  /// "1.50 (container start 0.10, model load 0.90, ...)".
  std::string describe() const;
};
BOOST_DESCRIBE_STRUCT(GpuHours, (), (container_start, model_load, warm_up, measurement, evals, serving, teardown, lost))

}  // namespace srtctl::record
