#pragma once

// What the commands that run or follow jobs share: finding the target, waiting for it, and printing its outcome.

#include "srtctl/cli/command.hpp"
#include "srtctl/sweep/follow.hpp"
#include "srtctl/sweep/target.hpp"

namespace srtctl::cli {

/// Prints the table of points, the outcome and the paths of the results. With `as_json`, prints one line of JSON with
/// `status` and `output_dir`.
void print_verdict(const sweep::JobView& job, bool as_json);

/// The positional TARGET, `-o` and `--cluster`, followed by a command's own. TARGET may be left out, unless
/// `required_kind` says what it must be.
std::vector<Option> target_options(const std::vector<Option>& own, const std::string& required_kind = "");
Result<sweep::Target> read_target(const Arguments& arguments);

/// Returns `name` if it is a path. Otherwise returns the folder of the job or sweep with that id, if there is one.
std::string path_of_results(const std::string& name);

Option cancel_on_exit_option();
Option export_option();
Option max_ttft_option();
Result<std::optional<double>> read_max_ttft(const Arguments& arguments);
/// Returns a callback that prints a line whenever a job of the sweep changes its stage.
std::function<void(const sweep::Progress&)> stage_teller();

/// Waits with progress on standard error, prints the outcome, exports if that was asked for, and gives the exit status.
Result<int> wait_and_report(const sweep::Target& target, const Arguments& arguments, Interrupts& interrupts);

}  // namespace srtctl::cli
