#include "srtctl/launch/slurm_step.hpp"

#include <csignal>
#include <cstring>

#include "srtctl/launch/containers.hpp"
#include "srtctl/launch/host_list.hpp"
#include "srtctl/launch/refusals.hpp"
#include "srtctl/launch/slurm_commands.hpp"
#include "srtctl/launch/step_script.hpp"
#include "srtctl/process/proc.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::launch {
namespace {

constexpr Seconds kSrunPatience{1};
constexpr Seconds kPauseBeforeAnotherSrun{2};
constexpr Seconds kLongestControllerStall{600};
/// A task's last output and the report of its end travel by different routes, so the output may arrive later.
constexpr Seconds kLastOutputDelay{0.2};
constexpr std::size_t kMostRuntimeLines = 100;

/// keep-task.sh turns these signals into SIGTERM and SIGKILL for its program. The container runtime ignores them.
constexpr std::string_view kStopThroughKeeper = "URG";
constexpr std::string_view kKillThroughKeeper = "28";  // scancel has no name for SIGWINCH.
static_assert(SIGWINCH == 28);

/// If a signal ended the program, a shell reports 128 plus the signal's number.
TaskEnd end_of(const TaskReport& report) {
  const int signal = report.code > 128 && report.code <= 128 + SIGSYS ? report.code - 128 : 0;
  return {report.node, report.code, process::Exit{.code = report.code, .signal = signal}.describe()};
}

/// The tasks that a line like `srun: error: node02: task 1: Exited with exit code 3` reports.
std::vector<TaskEnd> lost_tasks(std::string_view line) {
  if (!starts_with_any(line, {"srun: error: ", "srtctl: error: "})) return {};
  const auto parts = split(line, ':');
  if (parts.size() != 5 || !parts[3].starts_with(" task")) return {};
  constexpr std::string_view kExited = "Exited with exit code ";
  const std::string_view what = trim(parts[4]);
  std::optional<process::Exit> exit;
  if (what.starts_with(kExited))
    exit = {.code = static_cast<int>(parse_integer(what.substr(kExited.size())).value_or(1))};
  for (int signal = 1; signal <= SIGSYS; ++signal) {
    if (what.starts_with(::strsignal(signal))) exit = {.code = 128 + signal, .signal = signal};
  }
  std::vector<TaskEnd> tasks;
  for (const std::string& node : expand_host_list(trim(parts[2])).value_or(Words{}))
    tasks.push_back({node, exit ? exit->code : 1, exit ? exit->describe() : fmt::format("ended: {}", what)});
  return tasks;
}

/// Whether this line means that srun gave up before it started any task, because the controller did not answer.
bool says_no_step_was_made(std::string_view line) {
  return line.starts_with("srun: ") && is_controller_trouble(line) &&
         contains_any(line, {"Unable to confirm allocation", "Unable to create step", "Unable to allocate resources"});
}

/// Kills the helper process that srun has forked. `pid` may be a site's wrapper around srun. The helper is the srun
/// whose parent is another srun, and that has no child.
void kill_helpers_of(int pid) {
  using process::proc_file;
  for (const int child : process::children_of(pid)) {
    if (!process::children_of(child).empty()) {
      kill_helpers_of(child);
    } else if (proc_file(child, "cmdline") == proc_file(pid, "cmdline") && proc_file(child, "comm") == "srun\n") {
      ::kill(child, SIGKILL);
    }
  }
}

class SlurmStep : public Terminable {
 public:
  SlurmStep(EventLoop& loop, Terminator& terminator, const plan::Plan& plan, plan::Step step, StepHandlers handlers,
            std::string early_log)
      : loop_(loop),
        terminator_(terminator),
        logs_(record::JobDirectory{plan.job_directory}.logs()),
        early_log_(std::move(early_log)),
        step_(std::move(step)),
        handlers_(std::move(handlers)) {}
  ~SlurmStep() override { terminator_.forget(this); }

  Result<> start(const process::Command& srun) {
    command_ = srun;
    controller_was_silent_ = false;
    process::Streams streams{.err = process::by_lines([this](std::string_view line) { on_error_line(line); })};
    if (handlers_.on_line) streams.out = process::by_lines(handlers_.on_line);
    srun_ = TRY(process::Child::start(loop_, srun, std::move(streams), [this](process::Exit exit) { on_exit(exit); }));
    return {};
  }

  const std::string& name() const override { return step_.name; }

  std::string_view signal_name() const override {
    if (!programs_have_started_) return "TERM";
    return grace_is_over_ ? kKillThroughKeeper : kStopThroughKeeper;
  }
  bool is_cleaning_up() const override { return programs_have_started_ && running_.empty(); }

  void terminate() override {
    if (!srun_) return kill();
    stopping_ = true;
    if (!is_cleaning_up()) terminator_.request(this);
  }

  void kill_programs() override {
    if (!programs_have_started_) return kill();
    grace_is_over_ = true;
    terminate();
  }

  /// srun forks a helper that kills the step's tasks if srun dies. Without that helper, Slurm gives the tasks SIGTERM
  /// and `KillWait` when the job ends.
  void outlive_supervisor() override { kill_helpers_of(srun_->pid()); }

  void kill() override {
    stopping_ = true;
    if (!srun_) return last_resort_.after({}, [this] { on_exit({.code = 1}); });
    srun_->signal(SIGTERM);
    last_resort_.after(kSrunPatience, [this] { srun_->signal(SIGKILL); });
  }

 private:
  void on_error_line(std::string_view line) {
    // srun prints this in answer to our --cpu-bind=none, if there is no binding to turn off.
    if (line.ends_with("lacks support for cpu binding")) return;
    if (const auto report = step_.image.empty() ? std::nullopt : parse_task_report(line)) return on_report(*report);
    controller_was_silent_ = controller_was_silent_ || says_no_step_was_made(line);
    const std::vector<TaskEnd> lost = lost_tasks(line);
    // If we stopped the step, Slurm's lines about its end report no error, so they are dropped.
    if (!stopping_ || !is_launchers_line(line)) keep(line, lost.empty() ? step_.nodes.front() : lost.front().node);
    if (lost.empty() && !programs_have_started_ && runtime_lines_.size() < kMostRuntimeLines)
      runtime_lines_.emplace_back(line);
    for (const TaskEnd& task : lost) {
      if (!note_loss(task) || step_.ntasks == 1) continue;
      // If a task ends quickly, srun's report of the end can arrive before the task's own report that it has started.
      never_started_on(task.node) ? tell_loss_soon(task) : handlers_.on_task_lost(task);
    }
  }

  void on_report(const TaskReport& report) {
    if (!report.text_before.empty()) keep(report.text_before, step_.nodes.front());
    if (report.moment == TaskReport::Moment::started) {
      running_.insert(report.task);
      nodes_started_on_.insert(report.node);
      if (++tasks_started_ != report.tasks) return;
      programs_have_started_ = true;
      // Send the signal again, because a signal that came while the container started may have reached no program.
      if (stopping_) terminator_.request(this);
      return handlers_.on_programs_started();
    }
    running_.erase(report.task);
    // Report the loss now. srun reports a task's end only after its image is deleted, and by then the failures that
    // follow would look like the cause.
    const bool is_lost = report.code != 0 || step_.lifetime == plan::Lifetime::daemon;
    if (is_lost && note_loss(end_of(report))) tell_loss_soon(end_of(report));
    if (is_cleaning_up()) handlers_.on_programs_ended();
  }

  /// Returns false if a loss on that node is known already.
  bool note_loss(const TaskEnd& task) {
    if (!first_lost_) first_lost_ = task;
    return nodes_with_losses_.insert(task.node).second;
  }

  void tell_loss_soon(const TaskEnd& task) {
    if (untold_losses_.empty()) loss_timer_.after(kLastOutputDelay, [this] { tell_losses(); });
    untold_losses_.push_back(task);
  }

  void tell_losses() {
    for (const TaskEnd& task : std::exchange(untold_losses_, {}))
      handlers_.on_task_lost(blaming_runtime_if_unstarted(task));
  }

  TaskEnd blaming_runtime_if_unstarted(TaskEnd task) {
    task.in_container_runtime = never_started_on(task.node);
    if (task.in_container_runtime && nodes_with_runtime_lines_.insert(task.node).second)
      copy_runtime_lines_to(task.node);
    return task;
  }

  bool never_started_on(const std::string& node) const {
    return !step_.image.empty() && !programs_have_started_ && !nodes_started_on_.contains(node);
  }

  /// srun does not say which node a runtime's line is from, so each was written to the first node's log.
  void copy_runtime_lines_to(const std::string& node) const {
    if (log_name(step_, node) == log_name(step_, step_.nodes.front())) return;
    for (const std::string& line : runtime_lines_) keep(line, node);
  }

  void keep(std::string_view line, const std::string& node) const {
    const std::string own_log = step_.log.empty() ? step_.name + ".out" : log_name(step_, node);
    const Path file = logs_ / (early_log_.empty() || programs_have_started_ ? own_log : early_log_);
    if (const auto log = open_for_append(file)) std::ignore = write_all(*log, std::string(line) + "\n", file.native());
  }

  void try_again() {
    keep("srtctl: Slurm's controller did not answer; trying again", step_.nodes.front());
    srun_.reset();
    runtime_lines_.clear();
    last_resort_.after(kPauseBeforeAnotherSrun, [this] {
      if (!start(process::Command(command_))) on_exit({.code = 127});
    });
  }

  void on_exit(process::Exit exit) {
    if (controller_was_silent_ && !exit.ok() && !stopping_ && since(first_try_) < kLongestControllerStall)
      return try_again();
    last_resort_.cancel();
    terminator_.forget(this);
    loss_timer_.cancel();
    TaskEnd whole{step_.nodes.size() == 1 ? step_.nodes.front() : "", exit.code, exit.describe(),
                  !step_.image.empty() && tasks_started_ == 0};
    if (controller_was_silent_ && !exit.ok())
      whole = {.code = exit.code,
               .how = "could not be started, since Slurm's controller did not answer",
               .lacked_controller = true};
    const auto on_end = std::move(handlers_.on_end);
    on_end(first_lost_ ? blaming_runtime_if_unstarted(*first_lost_) : whole);
  }

  EventLoop& loop_;
  Terminator& terminator_;
  Path logs_;
  std::string early_log_;
  plan::Step step_;
  StepHandlers handlers_;
  Timer last_resort_{loop_};
  std::optional<TaskEnd> first_lost_;
  std::set<std::string> nodes_with_losses_;
  bool stopping_ = false;
  process::Command command_;
  Instant first_try_ = now();
  bool controller_was_silent_ = false;

  // What keep-task.sh has reported. A step without a container reports nothing.
  int tasks_started_ = 0;
  bool programs_have_started_ = false;
  bool grace_is_over_ = false;
  std::set<int> running_;
  std::set<std::string> nodes_started_on_;
  std::set<std::string> nodes_with_runtime_lines_;
  std::vector<TaskEnd> untold_losses_;
  Timer loss_timer_{loop_};
  Words runtime_lines_;  // The lines that were printed before the programs had started.

  std::unique_ptr<process::Child> srun_;  // Null between two tries.
};

}  // namespace

bool is_launchers_line(std::string_view line) {
  // Newer releases of Slurm print a time where older releases print `slurmstepd`.
  return starts_with_any(line, {"srun: ", "srtctl: ", "slurmstepd"}) || contains(line, "error: *** STEP ");
}

Result<std::unique_ptr<Launched>> Srun::start(const plan::Plan& plan, const plan::Step& step, StepHandlers handlers,
                                              const RootToJoin& root) {
  TRY(write_step_script(plan, step));
  process::Command srun{srun_command(plan, step), task_environment(environment, plan, step), plan.site.root};
  srun.argv.front() = program;  // The job's own PATH may not have it.
  if (!root.name.empty()) std::ranges::replace(srun.argv, "--container-image=" + step.image, root.srun_option());
  auto launched = std::make_unique<SlurmStep>(loop, terminator, plan, step, std::move(handlers), root.log);
  TRY(launched->start(srun));
  return launched;
}

}  // namespace srtctl::launch
