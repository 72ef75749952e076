#pragma once

#include <string>

#include "srtctl/plan/plan.hpp"

namespace srtctl::compile {

/// Describes a plan for people: its nodes, GPUs, steps and ports, the generated files, and what Slurm is given for each
/// step.
std::string describe_plan(const plan::Plan& plan, bool colour);

}  // namespace srtctl::compile
