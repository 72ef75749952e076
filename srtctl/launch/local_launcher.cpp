#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "srtctl/base/environment.hpp"
#include "srtctl/launch/launcher.hpp"
#include "srtctl/launch/step_script.hpp"
#include "srtctl/plan/task.hpp"
#include "srtctl/process/proc.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::launch {
namespace {

/// Kills the processes that have left their task's process group. This process is a subreaper, so it has become their
/// parent.
void kill_orphans() {
  for (std::vector<int> orphans; !(orphans = process::children_of(::getpid())).empty();) {
    for (const int pid : orphans) {
      if (::kill(pid, SIGKILL) != 0 || ::waitpid(pid, nullptr, 0) < 0) return;
    }
  }
}

class LocalStep : public Launched {
 public:
  LocalStep(bool is_daemon, StepHandlers handlers) : is_daemon_(is_daemon), handlers_(std::move(handlers)) {}

  Result<> add_task(EventLoop& loop, const process::Command& command, const std::string& node, const Path& log) {
    process::Streams streams{log, log};
    if (log.empty()) streams = {.out = process::by_lines(handlers_.on_line)};
    tasks_.push_back(TRY(process::Child::start(loop, command, std::move(streams), [this, node](process::Exit exit) {
      on_exit({node, exit.code, exit.describe()});
    })));
    return {};
  }

  void terminate() override { signal(SIGTERM); }
  void kill() override { signal(SIGKILL); }

 private:
  void signal(int number) {
    for (const auto& task : tasks_) task->signal(number);
  }

  void on_exit(const TaskEnd& task) {
    const bool lost = task.code != 0 || is_daemon_;
    if (lost && !first_lost_) first_lost_ = task;
    if (lost && tasks_.size() > 1) handlers_.on_task_lost(task);
    if (++ended_ < tasks_.size()) return;
    const auto on_end = std::move(handlers_.on_end);
    on_end(first_lost_.value_or(task));
  }

  bool is_daemon_;
  StepHandlers handlers_;
  std::vector<std::unique_ptr<process::Child>> tasks_;
  std::size_t ended_ = 0;
  std::optional<TaskEnd> first_lost_;
};

class LocalLauncher : public Launcher {
 public:
  /// The addresses 127.`block`.0.0/16 belong to this run for as long as `claim` is open.
  LocalLauncher(EventLoop& loop, int block, Descriptor claim, const plan::Plan& plan)
      : loop_(loop), claim_(std::move(claim)) {
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    for (int position = 0; position < plan.nodes; ++position) {
      // Real clients call `localhost`, and must find the server there.
      const bool is_localhost = !plan.simulated && plan.hosts.at(position).name == plan.health.node;
      const std::string address =
          is_localhost ? "127.0.0.1" : fmt::format("127.{}.{}.{}", block, position / 250, position % 250 + 1);
      // Real programs look up a node's name. So the address serves as the name, because only an address is sure to
      // resolve.
      hosts_.push_back({plan.simulated ? fmt::format("node{:02}", position + 1) : address, address,
                        plan.hosts.at(position).het_group});
    }
  }
  ~LocalLauncher() override { kill_orphans(); }

  const std::vector<plan::Host>& hosts() const override { return hosts_; }
  bool is_local() const override { return true; }

  Result<std::unique_ptr<Launched>> start(const plan::Plan& plan, const plan::Step& step,
                                          StepHandlers handlers) override {
    TRY(write_step_script(plan, step));
    auto launched = std::make_unique<LocalStep>(step.lifetime == plan::Lifetime::daemon, std::move(handlers));
    const int if_orphaned = step.stage == plan::Stage::teardown ? SIGTERM : SIGKILL;
    for (int task = 0; task < step.ntasks; ++task) {
      const std::string& node =
          step.task_nodes.empty() ? step.nodes.at(task * step.nodes.size() / step.ntasks) : step.task_nodes.at(task);
      TextMap environment = task_environment(environment_, plan, step);
      environment.update({{plan::kNodeVariable, node},
                          {plan::kNodeAddressVariable, std::ranges::find(hosts_, node, &plan::Host::name)->address},
                          {"SLURM_PROCID", std::to_string(task)}});
      const Path log = step.log.empty() ? "" : record::JobDirectory{plan.job_directory}.logs() / log_name(step, node);
      TRY(launched->add_task(loop_, {task_command(plan, step), environment, plan.site.root, "", if_orphaned}, node,
                             log));
    }
    return launched;
  }

 private:
  EventLoop& loop_;
  Descriptor claim_;
  std::vector<plan::Host> hosts_;
  TextMap environment_ = current_environment();
};

}  // namespace

Result<std::unique_ptr<Launcher>> local_launcher(EventLoop& loop, const plan::Plan& plan) {
  constexpr int kFirstBlock = 20;
  constexpr int kBlocks = 230;
  for (int attempt = 0; attempt < kBlocks; ++attempt) {
    const int block = kFirstBlock + (::getpid() + attempt) % kBlocks;
    if (auto claim = claim_name(fmt::format("srtctl-loopback-{}", block)))
      return std::make_unique<LocalLauncher>(loop, block, *std::move(claim), plan);
  }
  return fail("{} other runs hold all the loopback addresses", kBlocks);
}

}  // namespace srtctl::launch
