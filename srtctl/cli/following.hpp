#pragma once

// What the commands that run or follow jobs share: finding the target, waiting for it, and printing its outcome.

#include "srtctl/cli/command.hpp"
#include "srtctl/sweep/follow.hpp"
#include "srtctl/sweep/target.hpp"

namespace srtctl::cli {

/// Prints the table of points, the outcome and the paths of the results. With `as_json`, prints one line of JSON with
/// `status` and `output_dir`.
void print_verdict(const sweep::JobView& job, bool as_json);

constexpr Option kTargetOption{
    .names = "TARGET", .help = "A job or a sweep, by its id or its folder. The default is the latest submission"};
/// The positional `target`, `-o` and `--cluster`, followed by a command's own.
std::vector<Option> target_options(const std::vector<Option>& own, const Option& target = kTargetOption);
Result<sweep::Target> read_target(const Arguments& arguments);

/// Returns `name` if it is a path. Otherwise returns the folder of the job or sweep with that id, if there is one.
std::string path_of_results(const std::string& name);

constexpr Option kCancelOnExitOption{.names = "--cancel-on-exit",
                                     .help = "Cancel the jobs if the wait is ended by a signal"};
constexpr Option kExportOption{
    .names = "--export",
    .value = "DIR",
    .help = "At the end, write the results to DIR in the layout that InferenceX's workflows upload"};
constexpr Option kMaxTtftOption =
    number_option("--max-ttft", "MS", "Leave points with a higher median TTFT out of the Pareto front");
Result<std::optional<double>> read_max_ttft(const Arguments& arguments);
/// Returns a callback that prints a line whenever a job of the sweep changes its stage.
std::function<void(const sweep::Progress&)> stage_teller();

/// Waits with progress on standard error, prints the outcome, exports if that was asked for, and gives the exit status.
Result<int> wait_and_report(const sweep::Target& target, const Arguments& arguments, Interrupts& interrupts);

}  // namespace srtctl::cli
