#pragma once

// What the start-up probe found: `logs/probe/<host>.json`.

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
  double compute_ms = 0;      // A kernel that keeps every multiprocessor busy, on the GPU's clock.
  double tiny_kernel_us = 0;  // One warp's short work, on the GPU's clock.
  double launch_us = 0;       // What an empty launch costs the host.
};
BOOST_DESCRIBE_STRUCT(ProbedGpu, (), (host, index, name, compute_ms, tiny_kernel_us, launch_us))

/// A sentence for each time in which a GPU is clearly slower than the others of its model.
Words find_stragglers(const std::vector<ProbedGpu>& gpus);

Json to_json(const std::vector<ProbedGpu>& gpus);
/// The GPUs of all hosts. Files that cannot be read are passed over.
std::vector<ProbedGpu> read_probe_results(const Path& folder);

}  // namespace srtctl::power
