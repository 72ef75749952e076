#pragma once

// Checks whether readings are plausible, because samples can be complete and still measure nothing. These rules are
// srtctl's own, and InferenceX's validator does not have them.

#include "srtctl/base/text.hpp"
#include "srtctl/power/curve.hpp"

namespace srtctl::power {

/// One GPU's readings over a whole job. Both curves have samples before and after the window, but `counter` may be
/// empty.
struct GpuSensors {
  const Curve& power;
  const Curve& counter;  // This curve holds millijoules, and not watts.
  std::optional<double> power_limit_w;
  std::optional<double> counted_joules;  // In the window.
};

/// Says why the GPU's power in `window` cannot be a real measurement. The text continues a sentence that starts with
/// the GPU's name.
std::optional<std::string> doubt_about_gpu(const GpuSensors& sensors, TimeSpan window);

/// Like doubt_about_gpu(), for a CPU socket.
std::optional<std::string> doubt_about_socket(const Curve& power, TimeSpan window);

}  // namespace srtctl::power
