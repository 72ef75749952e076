#pragma once

#include "srtctl/power/probe_results.hpp"

namespace srtctl::node {

/// Times a few kernels on every GPU that this process can see. It changes no setting, and frees the GPUs before it
/// returns.
Result<std::vector<power::ProbedGpu>> probe_gpus(const std::string& host);

}  // namespace srtctl::node
