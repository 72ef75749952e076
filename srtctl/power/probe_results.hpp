#pragma once

// The results of the GPU probe, which are stored in `logs/probe/<host>.json`.

#include "srtctl/base/enums.hpp"
#include "srtctl/base/json.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::power {

constexpr std::string_view kProbeFolder = "probe";

/// Each time is the best of three, after a warm-up.
struct ProbedGpu {
  std::string host;
  int index = 0;
  std::string name;
  double compute_ms = 0;      // The time of a kernel that keeps every multiprocessor busy, by the GPU's clock.
  double tiny_kernel_us = 0;  // The time of a short kernel on one warp, by the GPU's clock.
  double launch_us = 0;       // The host's time for launching an empty kernel.
};
BOOST_DESCRIBE_STRUCT(ProbedGpu, (), (host, index, name, compute_ms, tiny_kernel_us, launch_us))

/// Returns one sentence for each timing in which a GPU is clearly slower than the others of its model.
Words find_stragglers(const std::vector<ProbedGpu>& gpus);

Json to_json(const std::vector<ProbedGpu>& gpus);
/// The GPUs of all hosts. Files that cannot be read are passed over.
std::vector<ProbedGpu> read_probe_results(const Path& folder);

}  // namespace srtctl::power
