#include "srtctl/job/visiting.hpp"

#include "srtctl/base/environment.hpp"
#include "srtctl/base/random.hpp"
#include "srtctl/base/terminal.hpp"
#include "srtctl/launch/slurm_commands.hpp"
#include "srtctl/launch/slurm_environment.hpp"
#include "srtctl/launch/slurm_queue.hpp"
#include "srtctl/launch/step_script.hpp"
#include "srtctl/record/events.hpp"

namespace srtctl::job {
namespace {

bool container_runs(const record::JobDirectory& job, const plan::Step& step) {
  bool runs = false;
  for (const record::Event& event : record::read_events(job)) {
    if (event.step != step.name) continue;
    if (event.type == record::EventType::container_started) runs = true;
    if (event.type == record::EventType::step_ended) runs = false;
  }
  return runs && step.shell;
}

/// The step as one task on `node` that runs the user's command.
plan::Step visiting_step(plan::Step step, const std::string& node, const Words& argv) {
  step.name = fmt::format("exec-{}-{}", step.name, random_hex(6));
  step.nodes = {node};
  step.ntasks = 1;
  step.task_nodes.clear();
  step.mpi.clear();
  step.log.clear();
  for (const char* option : {"ntasks", "ntasks-per-node", "nodes", "mpi"}) step.srun_options.erase(option);
  step.kind = plan::StepKind::hook;
  step.stage = plan::Stage::serve;
  step.lifetime = plan::Lifetime::task;
  step.shell = true;
  step.argv = argv;
  return step;
}

/// The srun line of a step whose standard error the user sees. Without a task plugin, Slurm binds no task to CPUs, and
/// srun would answer our `--cpu-bind=none` with a complaint.
Words srun_for_user(const plan::Plan& plan, const plan::Step& step) {
  Words argv = launch::srun_command(plan, step);
  const std::string plugin = launch::Controller{}.settings().value_or(TextMap{}).get("TaskPlugin");
  const auto option = std::ranges::find(argv, "--cpu-bind=none");
  if (is_one_of(plugin, {"task/none", "(null)"}) && option != argv.end()) argv.erase(option);
  return argv;
}

}  // namespace

Result<process::Command> command_for(const record::JobDirectory& job, const Visit& visit) {
  const plan::Plan plan = TRY(plan::read_plan(job.frozen_plan()));
  const plan::Step* host = TRY(plan.step_named(visit.step));
  const std::string node = visit.node.empty() ? host->nodes.front() : visit.node;
  if (!has(host->nodes, node))
    return fail("{} does not run on `{}`", host->name, printable(node)).help("it has " + join(host->nodes, ", "));

  plan::Step step = visiting_step(*host, node, visit.argv);
  const bool enters = container_runs(job, *host);
  // Skip the set-up commands, because what they install or patch is there already. A sourced script is kept, because it
  // also sets variables.
  if (enters || step.image.empty()) std::erase_if(step.before, [](const Words& words) { return words[0] != "."; });
  TRY(launch::write_step_script(plan, step));
  TextMap environment = launch::task_environment(launch::srun_environment(current_environment()), plan, step);
  environment["SRTCTL_VISIT"] = "1";
  if (plan.job_id.starts_with("local-"))
    return process::Command{launch::task_command(plan, step), environment, plan.site.root};
  if (enters) {
    Words argv{"bash", job.runtime() / "enter-container.sh", host->name};
    append(argv, launch::task_command(plan, step));
    step = {.name = step.name, .nodes = {node}, .het_group = step.het_group, .shell = false, .argv = argv};
  }
  if (visit.has_terminal) step.srun_options["pty"] = "";
  return process::Command{srun_for_user(plan, step), environment, plan.site.root};
}

process::Command on_first_node(const plan::Plan& plan, Words argv) {
  const plan::Host& host = plan.hosts.front();
  const plan::Step step{.name = argv.at(1),
                        .nodes = {host.name},
                        .het_group = host.het_group,
                        .srun_options = {{"unbuffered", ""}},
                        .shell = false,
                        .argv = std::move(argv)};
  TextMap environment = launch::srun_environment(current_environment());
  // With --unbuffered, srun always gives the command a terminal. Keep escape codes out of the user's file or pipe.
  if (!is_terminal(stdout)) environment["TERM"] = "dumb";
  return {srun_for_user(plan, step), environment};
}

}  // namespace srtctl::job
