#pragma once

// What `compare` and `ab` share.

#include "srtctl/cli/command.hpp"
#include "srtctl/report/compare.hpp"

namespace srtctl::cli {

Option fail_on_option();
Result<std::optional<double>> read_fail_on(const Arguments& arguments);

/// Prints the comparison, and returns the exit status.
Result<int> print_comparison(const Arguments& arguments, const report::Comparison& comparison);

}  // namespace srtctl::cli
