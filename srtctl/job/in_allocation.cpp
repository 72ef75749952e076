#include "srtctl/job/in_allocation.hpp"

#include "srtctl/base/environment.hpp"
#include "srtctl/base/terminal.hpp"
#include "srtctl/job/visiting.hpp"
#include "srtctl/launch/compute_program.hpp"
#include "srtctl/launch/launcher.hpp"
#include "srtctl/launch/slurm_commands.hpp"

namespace srtctl::job {
namespace {

Result<record::JobDirectory> create_next_directory(const Frozen& job) {
  std::string id;
  for (int count = 1; id.empty() || path_exists(directory_of(job.plan, id).root); ++count) {
    // Only one job may run at a time. Steps are found by their names, so two jobs would stop each other's steps.
    if (!id.empty() && is_locked(directory_of(job.plan, id).supervisor_lock()))
      return fail("job {} still runs in this allocation", id);
    id = fmt::format("{}{}-{}", launch::kInAllocation, environment_variable("SLURM_JOB_ID"), count);
  }
  const TemporaryFolder scratch = TRY(TemporaryFolder::create());
  TRY(copy_program(TRY(launch::compute_program(job.plan.site)), scratch.path() / "srtctl"));
  return create_job_directory(job, id, scratch.path() / "srtctl");
}

}  // namespace

Result<record::JobDirectory> run_in_allocation(const Frozen& job) {
  EventLoop loop;
  plan::Plan placed{.hosts = TRY(launch::slurm_launcher(loop, job.plan.nodes))->hosts()};
  if (std::ssize(placed.hosts) < job.plan.nodes) {
    return fail("{} needs {}, and this allocation has {}", printable(job.plan.name), count_of(job.plan.nodes, "node"),
                placed.hosts.size());
  }
  for (int position = 0; position < job.plan.nodes; ++position) {
    if (placed.hosts[position].het_group != job.plan.hosts[position].het_group)
      return fail("the nodes of this allocation are not in the groups that {} needs", printable(job.plan.name))
          .help("`srtctl dry-run` shows them");
  }
  record::JobDirectory directory = TRY(create_next_directory(job));
  placed.job_id = directory.root.filename();

  // The supervisor runs on a compute node, because a login node may not reach the servers. It is stopped with SIGUSR2,
  // which is one of the few signals that srun passes on. With other signals, srun would kill it.
  process::Command srun = on_first_node(placed, {directory.program(), "supervise", directory.root});
  srun.signal_if_orphaned = SIGUSR2;
  const process::BytesHandler to_terminal = [](std::string_view text) { print(text, stderr); };
  const auto supervisor =
      TRY(process::Child::start(loop, srun, {to_terminal, to_terminal}, [&](process::Exit) { loop.stop(); }));
  const SignalWatch signals(loop, {SIGINT, SIGTERM, SIGHUP}, [&](int) { supervisor->signal(SIGUSR2); });
  loop.run();
  return directory;
}

}  // namespace srtctl::job
