#pragma once

// A step's variables and arguments reach its nodes in a script. On srun's command line they would be split at commas,
// overridden by the image's values, and visible to other users.

#include <string>

#include "srtctl/plan/plan.hpp"

namespace srtctl::launch {

/// A teardown step prints this line once it is waiting for its signal. Slurm starts no step after a cancel. So a
/// teardown step starts with the job, and runs its commands when it gets SIGTERM.
constexpr std::string_view kArmedLine = "srtctl: waiting for the end of the job";

/// A teardown step prints this text and its commands' status when the commands have ended.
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
/// Creates the empty file to which release_program() adds a line, and returns that file's path in a container.
Result<Path> make_gate(const plan::Plan& plan, const plan::Step& step);

/// Returns `inherited` with the job's variables, and with those variables of the step that no script sets.
TextMap task_environment(TextMap inherited, const plan::Plan& plan, const plan::Step& step);

/// The log that `node` writes for `step`, below `logs/`.
std::string log_name(const plan::Step& step, std::string_view node);

/// Whether the script lists the image's Python packages, and the file below `logs/` that it writes them to.
bool lists_packages(const plan::Step& step);
std::string package_list_name(const plan::Step& step);

}  // namespace srtctl::launch
