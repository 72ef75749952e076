#pragma once

// sim/ lets users and tests rehearse a job without GPUs, images or weights. Simulation is a rewrite of the plan, so the
// supervisor, the power collector and the audit run exactly as in a real job. The other files of this folder are the
// programs that the rewritten plan starts: engines, frontends, services and exporters, with the faults that SRTCTL_SIM
// asks for.

#include "srtctl/plan/plan.hpp"

namespace srtctl::sim {

/// A simulated server has no tokenizer, so its prompts are token ids below this number.
constexpr int kVocabularySize = 128000;

/// Returns `plan` with the same nodes, ports, readiness checks, logs and order. `srtctl sim` replaces every program
/// that needs a GPU, an image or weights. The native client and a custom benchmark run for real, on the bare host.
plan::Plan simulate(const plan::Plan& plan);

}  // namespace srtctl::sim
