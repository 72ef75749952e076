#pragma once

// A step's variables and arguments reach its nodes in a script, not on a command line: there they cannot be split at
// commas, lose to the image's values, or be read by other users.

#include <string>

#include "srtctl/plan/plan.hpp"

namespace srtctl::launch {

/// What a teardown step prints once it waits for its signal. It is started with the job, since Slurm starts no step
/// after a cancel, and runs its commands when it gets SIGTERM.
constexpr std::string_view kArmedLine = "srtctl: waiting for the end of the job";

/// What it prints, followed by their status, once its commands have ended.
constexpr std::string_view kTornDownLine = "srtctl: the teardown ended with status ";

/// The bash script that runs `step`.
std::string step_script(const plan::Plan& plan, const plan::Step& step);

/// What each task executes: bash on the script, or the program itself where the image may have no shell.
Words task_command(const plan::Plan& plan, const plan::Step& step);

/// Writes the script to where task_command() expects it.
Result<> write_step_script(const plan::Plan& plan, const plan::Step& step);

/// Whether the step's container can start ahead of its program.
inline bool can_be_held(const plan::Step& step) { return !step.image.empty() && step.shell; }
/// Makes the step's script wait, before anything else, until release_program() is called.
Result<> hold_program(const plan::Plan& plan, plan::Step& step);
Result<> release_program(const plan::Plan& plan, const plan::Step& step);

/// `inherited`, with the job's variables and those of the step that no script will set.
TextMap task_environment(TextMap inherited, const plan::Plan& plan, const plan::Step& step);

/// The log that `node` writes for `step`, below `logs/`.
std::string log_name(const plan::Step& step, std::string_view node);

/// Whether the script lists the image's Python packages, and the file below `logs/` that it writes them to.
bool lists_packages(const plan::Step& step);
std::string package_list_name(const plan::Step& step);

}  // namespace srtctl::launch
