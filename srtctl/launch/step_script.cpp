#include "srtctl/launch/step_script.hpp"

#include "srtctl/base/shell.hpp"
#include "srtctl/launch/containers.hpp"
#include "srtctl/plan/task.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::launch {
namespace {

const Literals kGpuMasks = {"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"};

bool has_script(const plan::Step& step) { return step.shell || step.stage == plan::Stage::teardown; }

/// Slurm does not report a task that ends with status 0 while other tasks run. So a shell stays to report that. A step
/// in a container has such a shell already.
bool reports_own_end(const plan::Step& step) {
  return step.lifetime == plan::Lifetime::daemon && step.ntasks > 1 && step.image.empty();
}

bool starts_login_shell(const plan::Step& step) {
  return step.argv.size() > 2 && step.argv[0] == "bash" && step.argv[1] == "-lc";
}

/// Debian's /etc/profile replaces PATH. The returned text goes before a login shell's command. It restores the recipe's
/// PATH, or else the folders that the profile dropped.
std::string path_restorer(const plan::Step& step) {
  return step.env.contains("PATH") ? "PATH=$SRTCTL_PATH; "
                                   : "[[ :$PATH: == *:\"$SRTCTL_PATH\":* ]] || PATH=$SRTCTL_PATH:$PATH; ";
}

Path script_below(const Path& runtime, const plan::Step& step) { return runtime / "steps" / (step.name + ".sh"); }

Path gate_below(const Path& runtime, const plan::Step& step) { return runtime / "steps" / (step.name + ".gate"); }

/// The script sets the GPU masks itself. Sites differ in which masks Slurm sets, and in whether the masks hold numbers
/// or UUIDs. Not all engines can read UUIDs.
std::string gpu_mask_lines(const plan::Plan& plan, const plan::Step& step) {
  if (step.gpus.empty()) return "";
  const auto is_set = [&](std::string_view name) { return step.env.contains(name); };
  if (std::ranges::any_of(kGpuMasks, is_set)) return "unset " + join({kGpuMasks.begin(), kGpuMasks.end()}, " ") + "\n";
  Words all;
  for (int gpu = 0; gpu < plan.gpus_per_node; ++gpu) all.push_back(std::to_string(gpu));
  return fmt::format("case ${{CUDA_VISIBLE_DEVICES-}} in GPU-*) export CUDA_VISIBLE_DEVICES={} ;; esac\n",
                     join(all, ","));
}

/// The agents get no addresses, because it is their job to find the addresses out.
std::string addresses_of(const plan::Plan& plan, const plan::Step& step) {
  Words entries;
  for (const plan::Host& host : plan.hosts) {
    if (step.kind != plan::StepKind::agent && has(step.nodes, host.name))
      entries.push_back(host.name + "=" + host.address);
  }
  return join(entries, " ");
}

std::string command_lines(const plan::Step& step) {
  Words argv;
  // A shell cannot export every name that a program can read.
  for (const auto& [name, value] : step.env) {
    if (is_variable_name(name)) continue;
    if (argv.empty()) argv = {"env", "--"};
    argv.push_back(name + "=" + value);
  }
  append(argv, step.argv);
  if (starts_login_shell(step)) argv[argv.size() - step.argv.size() + 2].insert(0, path_restorer(step));
  const std::string exec = "exec -- " + shell_join(argv);
  if (step.stage == plan::Stage::teardown)
    return fmt::format("({})\nstatus=$?\necho {}$status\nexit $status\n", exec, shell_quote(kTornDownLine));
  if (!reports_own_end(step)) return exec + "\n";
  // The local launcher sees each task end by itself, so there the script just runs the program.
  return fmt::format(
      "run() {{ {} 3>&-; }}\n"
      "[[ -z ${{{}-}} ]] || run\n"
      "trap : TERM\n"
      "(run) || exit\n"
      "echo \"srtctl: error: $SLURMD_NODENAME: task $SLURM_PROCID: Exited with exit code 0\" >&3\n",
      exec, plan::kNodeVariable);
}

}  // namespace

std::string step_script(const plan::Plan& plan, const plan::Step& step) {
  std::string script;
  if (reports_own_end(step)) script += "exec 3>&2\n";
  // Redirect the program's errors, so that only Slurm's own lines are left on standard error.
  if (!step.log.empty()) script += "exec 2>&1\n";
  if (step.stage == plan::Stage::teardown) {
    script += fmt::format(
        "trap 'trap \"\" TERM; ending=1' TERM\n"
        "echo {}\n"
        "until [[ -n ${{ending-}} ]]; do sleep 1 & wait $!; done\n",
        shell_quote(kArmedLine));
  }
  if (!step.preamble.empty()) script += fmt::format("eval -- {} || exit\n", shell_quote(step.preamble));
  script += gpu_mask_lines(plan, step);
  for (const auto& [name, value] : step.env) {
    if (is_variable_name(name)) script += fmt::format("export {}={}\n", name, shell_quote(value));
  }
  if (!step.env_unset.empty()) script += "unset -v -- " + shell_join(step.env_unset) + "\n";
  for (const Words& command : step.before) script += shell_join(command) + " || exit\n";
  if (lists_packages(step)) {
    script += fmt::format("bash {}/list-packages.sh {} 2>/dev/null\n", plan::kRuntimeMount,
                          shell_quote("/logs/" + package_list_name(step)));
  }
  if (starts_login_shell(step)) script += "export SRTCTL_PATH=$PATH\n";
  return script + command_lines(step);
}

Words task_command(const plan::Plan& plan, const plan::Step& step) {
  if (!has_script(step)) return step.argv;
  const Path runtime = step.image.empty() ? record::JobDirectory{plan.job_directory}.runtime() : plan::kRuntimeMount;
  return {"bash", script_below(runtime, step)};
}

Result<> write_step_script(const plan::Plan& plan, const plan::Step& step) {
  if (!has_script(step)) return {};
  const Path file = script_below(record::JobDirectory{plan.job_directory}.runtime(), step);
  TRY(make_directories(file.parent_path()));
  return write_file(file, step_script(plan, step), 0600);
}

// The gate is a file that exists from the start, and gains a line on release. Waiting for a new file would be slow,
// because NFS remembers for up to a minute that a file is absent. NFS checks an existing file each time it is opened.
Result<Path> make_gate(const plan::Plan& plan, const plan::Step& step) {
  const Path gate = gate_below(record::JobDirectory{plan.job_directory}.runtime(), step);
  TRY(make_directories(gate.parent_path()));
  TRY(write_file(gate, ""));
  return gate_below(plan::kRuntimeMount, step);
}

Result<> hold_program(const plan::Plan& plan, plan::Step& step) {
  const Path gate = TRY(make_gate(plan, step));
  step.preamble.insert(0, fmt::format("until read -r _ <{}; do sleep 0.1; done\n", shell_quote(gate.native())));
  return {};
}

Result<> release_program(const plan::Plan& plan, const plan::Step& step) {
  const Path gate = gate_below(record::JobDirectory{plan.job_directory}.runtime(), step);
  return write_all(TRY(open_for_append(gate)), "go\n", gate.native());
}

TextMap task_environment(TextMap inherited, const plan::Plan& plan, const plan::Step& step) {
  inherited.update(plan.environment);
  inherited[plan::kStepAddressesVariable] = addresses_of(plan, step);
  if (!step.image.empty()) inherited.update(runtime_variables(plan, step));
  if (has_script(step)) return inherited;
  inherited.update(step.env);
  for (const std::string& name : step.env_unset) inherited.erase(name);
  return inherited;
}

std::string log_name(const plan::Step& step, std::string_view node) { return replace_all(step.log, "%N", node); }

bool lists_packages(const plan::Step& step) { return step.leads_a_worker() && step.index == 0 && !step.image.empty(); }

std::string package_list_name(const plan::Step& step) { return "packages_" + step.role + ".txt"; }

}  // namespace srtctl::launch
