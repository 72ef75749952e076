#pragma once

// Reads back the clocks and power limits that a GPU profile asks for. The cluster's own commands set them.

#include "srtctl/base/files.hpp"
#include "srtctl/node/gpus.hpp"

namespace srtctl::node {

struct WantedSettings {
  std::optional<double> sm_clock_mhz;
  std::optional<double> power_limit_w;
};

/// A sentence for each setting that a GPU does not have.
Words unmet_settings(const std::vector<Gpu>& gpus, const WantedSettings& wanted);

/// Returns a sentence for each power limit or application clock that differs from its value in `before`.
Words changed_settings(const std::vector<Gpu>& gpus, const std::vector<Gpu>& before);

Result<> write_gpu_settings(const Path& file, const std::string& profile, const std::vector<Gpu>& gpus,
                            const Words& faults);
Result<std::vector<Gpu>> read_gpu_settings(const Path& file);

}  // namespace srtctl::node
