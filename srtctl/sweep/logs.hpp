#pragma once

#include "srtctl/base/interrupts.hpp"
#include "srtctl/sweep/target.hpp"

namespace srtctl::sweep {

/// Prints the log of each of the target's jobs, or that of its `step`. If it `follows`, it goes on until the jobs end.
Result<> print_logs(const Target& target, const std::string& step, bool follows, Interrupts& interrupts);

}  // namespace srtctl::sweep
