#include "srtctl/launch/slurm_commands.hpp"

#include "srtctl/base/shell.hpp"
#include "srtctl/launch/containers.hpp"
#include "srtctl/launch/step_script.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::launch {
namespace {

/// Quotes one word of an #SBATCH line. `#`, blanks, quotes and backslashes are special there, and a newline is
/// impossible.
std::string directive_word(std::string_view text) {
  std::string line = printable(text);
  if (line.find_first_of(" #'\"\\") == std::string::npos) return line;
  return '"' + replace_all(replace_all(line, "\\", "\\\\"), "\"", "\\\"") + '"';
}

std::string directive_line(std::string_view name, std::string_view value) {
  // A recipe may have quoted the value itself, because srt-slurm copies values into the line unchanged.
  const bool quoted =
      value.size() > 1 && contains("'\"", value.substr(0, 1)) && value.find(value[0], 1) == value.size() - 1;
  if (quoted) value = value.substr(1, value.size() - 2);
  return fmt::format("#SBATCH --{}{}{}\n", directive_word(name), value.empty() ? "" : "=", directive_word(value));
}

TextMap safety_directives(const plan::Plan& plan) {
  // A requeued job would start again in the same directory, over its own results.
  TextMap directives{{"no-requeue", ""}, {"open-mode", "append"}};
  if (plan.time_limit_s > Seconds(0)) directives["signal"] = fmt::format("B:USR1@{:.0f}", warning_lead(plan).count());
  return directives;
}

void add_placement(TextMap& options, const plan::Step& step) {
  if (step.het_group) options["het-group"] = std::to_string(*step.het_group);
  options["ntasks"] = std::to_string(step.ntasks);
  if (!step.task_nodes.empty()) {
    options.update({{"nodelist", join(step.task_nodes, ",")}, {"distribution", "arbitrary"}});
    return;
  }
  const auto nodes = std::max<std::ptrdiff_t>(std::ssize(step.nodes), 1);
  options.update({{"nodes", std::to_string(nodes)},
                  {"ntasks-per-node", std::to_string((step.ntasks + nodes - 1) / nodes)},
                  {"nodelist", join(step.nodes, ",")}});
}

/// Slurm's id for the allocation that the job runs in.
std::string allocation_of(std::string_view job_id) {
  return std::string(job_id.starts_with(kInAllocation) ? split(job_id, '-')[1] : job_id);
}

}  // namespace

Seconds warning_lead(const plan::Plan& plan) { return std::clamp(plan.time_limit_s / 30, Seconds(10), Seconds(120)); }

std::string output_pattern(std::string_view path) { return replace_all(path, "%", "%%"); }

std::string batch_script(const plan::Plan& plan, std::string_view command) {
  const std::string output_root = Path(plan.job_directory).parent_path();
  std::string script = "#!/bin/bash\n";
  for (const TextMap& component : plan.sbatch) {
    const bool is_first = &component == plan.sbatch.data();
    if (!is_first) script += "#SBATCH hetjob\n";
    TextMap directives = component;
    if (std::string* output = directives.find("output"); output && output->starts_with(output_root + "/%j/")) {
      output->replace(0, output_root.size(), output_pattern(output_root));
    }
    if (is_first) directives.update(safety_directives(plan));
    for (const auto& [name, value] : directives) script += directive_line(name, value);
  }
  if (plan.simulated) script += "\n# This job is simulated.";
  // Use exec. If a shell stayed as the supervisor's parent, a cancel would kill the supervisor without a grace period.
  return script + fmt::format("\nexec {}\n", command);
}

std::string batch_script(const plan::Plan& plan) {
  const std::string job = shell_quote(Path(plan.job_directory).parent_path().native()) + "/\"$SLURM_JOB_ID\"";
  return batch_script(plan, fmt::format("{} supervise {}", record::JobDirectory{job}.program(), job));
}

Words srun_command(const plan::Plan& plan, const plan::Step& step) {
  // These options are always given, because a site can change their defaults.
  TextMap options{
      {"jobid", allocation_of(plan.job_id)}, {"overlap", ""}, {"export", "ALL"}, {"cpu-bind", "none"}, {"wait", "0"}};
  const bool tasks_stand_alone = step.mpi.empty() && step.kind != plan::StepKind::worker;
  options["kill-on-bad-exit"] = tasks_stand_alone ? "0" : "1";
  if (!step.mpi.empty() || step.image.empty()) options["mpi"] = step.mpi.empty() ? "none" : step.mpi;
  add_placement(options, step);
  options.update(step.srun_options);
  const Words task = step.image.empty() ? task_command(plan, step) : containerize(plan, step, options);
  options["job-name"] = step.name;
  if (!step.log.empty()) {
    const std::string logs = record::JobDirectory{plan.job_directory}.logs();
    options.update({{"output", output_pattern(logs) + "/" + step.log}, {"open-mode", "append"}, {"error", "all"}});
  }

  Words argv{"srun"};
  for (const auto& [name, value] : options) argv.push_back("--" + name + (value.empty() ? "" : "=" + value));
  append(argv, task);
  return argv;
}

}  // namespace srtctl::launch
