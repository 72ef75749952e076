#pragma once

// What `compare` and `ab` share.

#include "srtctl/cli/command.hpp"
#include "srtctl/report/compare.hpp"

namespace srtctl::cli {

constexpr Option kFailOnOption{
    .names = "--fail-on",
    .value = "PERCENT",
    .help =
        "Fail if a figure is worse by more than this and noise does not explain the loss. Also fail if a valid "
        "point is lost"};
Result<std::optional<double>> read_fail_on(const Arguments& arguments);

/// Prints the comparison, and returns the exit status.
Result<int> print_comparison(const Arguments& arguments, const report::Comparison& comparison);

}  // namespace srtctl::cli
