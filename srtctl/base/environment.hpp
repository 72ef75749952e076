#pragma once

#include <string>

#include "srtctl/base/ordered_map.hpp"

namespace srtctl {

/// A copy of this process's environment, to hand to code that must not read it itself.
TextMap current_environment();

/// One variable of this process; empty when unset.
std::string environment_variable(const char* name);

}  // namespace srtctl
