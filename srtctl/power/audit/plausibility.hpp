#pragma once

// srtctl's own rules, which are stricter than InferenceX's validator: samples can be complete and still measure
// nothing.

#include "srtctl/base/text.hpp"
#include "srtctl/power/curve.hpp"

namespace srtctl::power {

/// What one GPU's sensors gave over a whole job. Both curves bracket the window, except that `counter` may be empty.
struct GpuSensors {
  const Curve& power;
  const Curve& counter;  // Millijoules in place of watts.
  std::optional<double> power_limit_w;
  std::optional<double> counted_joules;  // In the window.
};

/// Why the GPU's power in `window` is not a measurement, as the rest of a sentence that starts with its name.
std::optional<std::string> doubt_about_gpu(const GpuSensors& sensors, TimeSpan window);

/// The same for a CPU socket.
std::optional<std::string> doubt_about_socket(const Curve& power, TimeSpan window);

}  // namespace srtctl::power
