#include "srtctl/launch/shared_roots.hpp"

#include <set>

#include "srtctl/launch/containers.hpp"
#include "srtctl/launch/step_script.hpp"

namespace srtctl::launch {
namespace {

constexpr std::string_view kRootLine = "srtctl: root ";

/// Whether a preamble only changes the shell that runs it.
bool only_sets_up_shell(const std::string& preamble) {
  if (contains_any(preamble, {"$(", "`", ">", "|"})) return false;
  const std::string commands = replace_all(replace_all(preamble, "&", "\n"), ";", "\n");
  return std::ranges::all_of(split_lines(commands), [](std::string_view command) {
    const auto words = split_blanks(command);
    return words.empty() || is_one_of(words[0], {"ulimit", "umask", "export", "unset"});
  });
}

/// Whether the step's program is one that is known to install nothing. A user's command might.
bool runs_a_known_program(const plan::Plan& plan, const plan::Step& step) {
  using enum plan::StepKind;
  if (step.kind == worker) return plan.metadata["backend_type"].text() != "custom";
  if (step.kind == service) return is_one_of(step.role, {"etcd", "nats"});
  return step.kind == frontend || step.kind == proxy || std::ranges::any_of(plan.benchmarks, [&](const auto& measured) {
           return measured.setup_step == step.name && measured.client == plan::Client::native;
         });
}

bool may_share_root(const plan::Plan& plan, const plan::Step& step) {
  // These options name a root themselves, or change what the runtime writes into it as a container starts.
  const auto concerns_root = [](const auto& option) {
    return is_one_of(option.first, {"container-name", "container-save", "container-entrypoint", "export"});
  };
  // A set-up command that sources a script is srtctl's own, and only sets variables. Any other may install or patch.
  const auto is_sourced = [](const Words& command) { return command[0] == "."; };
  return step.shell && step.ntasks == 1 && runs_a_known_program(plan, step) &&
         std::ranges::all_of(step.before, is_sourced) && only_sets_up_shell(step.preamble) &&
         std::ranges::none_of(step.srun_options, concerns_root);
}

plan::Step holder_step(const plan::Plan& plan, const plan::Step& guest, int number) {
  plan::Step holder{.name = fmt::format("shared-image-{}", number),
                    .nodes = guest.nodes,
                    .het_group = guest.het_group,
                    .image = guest.image,
                    .env = runtime_variables(plan, guest)};
  holder.mounts = filtered(guest.mounts, [](const plan::Mount& mount) { return mount.target == plan::kRuntimeMount; });
  return holder;
}

}  // namespace

Words steps_sharing_root(const plan::Plan& plan, const plan::Step& step) {
  if (step.image.empty() || plan.site.container_runtime != plan::ContainerRuntime::pyxis) return {};
  Words names;
  bool has_worker = false;
  for (const plan::Step& other : plan.steps) {
    if (other.nodes != step.nodes || other.image != step.image || !may_share_root(plan, other) ||
        runtime_variables(plan, other) != runtime_variables(plan, step))
      continue;
    // Two engines in one root would write the same caches of compiled kernels at the same time.
    if (other.kind == plan::StepKind::worker && std::exchange(has_worker, true)) continue;
    names.push_back(other.name);
  }
  return names.size() > 1 && has(names, step.name) ? names : Words{};
}

/// One unpacked image on one node, and the step that holds it.
class SharedRoots::Root {
 public:
  void hold(Srun& srun, const plan::Plan& plan, plan::Step holder) {
    const Result<Path> gate = make_gate(plan, holder);
    if (!gate) return;
    holder.argv = {"bash", Path(plan::kRuntimeMount) / "hold-image.sh", *gate};
    release_ = [&plan, holder] { return release_program(plan, holder); };
    log_ = holder.name + ".out";
    const auto on_line = [this](std::string_view line) {
      if (line.starts_with(kRootLine)) name_ = line.substr(kRootLine.size());
      admit_guests();
    };
    const auto on_started = [this] {
      has_started_ = true;
      admit_guests();
    };
    const auto on_end = [this](const TaskEnd&) {
      holder_.reset();
      if (const Callback on_deleted = on_deleted_) return on_deleted();
      admit_guests();
    };
    holder_ = srun.start(plan, holder, {[](const TaskEnd&) {}, on_end, on_line, on_started, [] {}}).value_or(nullptr);
  }

  /// Whether it is known where the guests are to start. If the holder has failed, each unpacks its own copy.
  bool is_settled() const { return !holder_ || (has_started_ && !name_.empty()); }
  bool takes_guests() const { return holder_ && !on_deleted_; }
  RootToJoin way_in() const { return holder_ ? RootToJoin{name_, log_} : RootToJoin{}; }

  /// Ends the holder, and calls `on_deleted` once the runtime has deleted the root.
  void close(Callback on_deleted) {
    on_deleted_ = std::move(on_deleted);
    if (!has_started_ || !release_()) holder_->kill_programs();
  }
  void kill() {
    if (holder_) holder_->kill();
  }

  std::set<Guest*> guests;

 private:
  void admit_guests();

  std::unique_ptr<Launched> holder_;  // Null once it has ended.
  std::function<Result<>()> release_;
  std::string name_;
  std::string log_;
  bool has_started_ = false;
  Callback on_deleted_;
};

/// A step that starts in a shared root. To its owner it looks like any other step: it waits for its container first,
/// and if it is the last guest, it ends only when the root has been deleted.
class SharedRoots::Guest : public Launched {
 public:
  Guest(Srun& starter, std::shared_ptr<Root> root, const plan::Plan& plan, plan::Step step, StepHandlers handlers)
      : starter_(starter),
        root_(std::move(root)),
        plan_(plan),
        step_(std::move(step)),
        handlers_(std::move(handlers)),
        next_turn_(starter.loop) {
    root_->guests.insert(this);
    enter_if_settled();
  }
  ~Guest() override { root_->guests.erase(this); }

  void enter_if_settled() {
    if (root_->is_settled() && std::exchange(is_waiting_, false)) run(root_->way_in());
  }

  void terminate() override { stop(&Launched::terminate); }
  void kill_programs() override { stop(&Launched::kill_programs); }
  void kill() override {
    is_killed_ = true;
    stop(&Launched::kill);
    if (closes_root_) root_->kill();
  }

 private:
  void stop(void (Launched::*how)()) {
    is_stopping_ = true;
    if (srun_) return (*srun_.*how)();
    if (std::exchange(is_waiting_, false)) leave_soon({.code = 1, .how = "was stopped", .in_container_runtime = true});
  }

  void run(const RootToJoin& root) {
    StepHandlers handlers = handlers_;
    handlers.on_task_lost = [this](const TaskEnd& task) { tell_loss(task); };
    handlers.on_end = [this, has_joined = !root.name.empty()](const TaskEnd& end) {
      if (has_joined && end.in_container_runtime && !is_stopping_) return run({});
      leave(TaskEnd(end));
    };
    auto started = starter_.start(plan_, step_, std::move(handlers), root);
    if (!started) leave_soon({.code = 127, .how = "could not be started: " + started.error().message});
    srun_ = std::move(started).value_or(nullptr);
  }

  void tell_loss(const TaskEnd& task) {
    if (!std::exchange(loss_is_told_, true)) handlers_.on_task_lost(task);
  }

  void leave_soon(const TaskEnd& end) {
    next_turn_.after({}, [this, end] { leave(end); });
  }

  void leave(const TaskEnd& end) {
    srun_.reset();
    root_->guests.erase(this);
    const Callback finish = [on_end = handlers_.on_end, end] { on_end(end); };
    if (!root_->guests.empty() || !root_->takes_guests()) return finish();
    closes_root_ = true;
    root_->close(finish);
    handlers_.on_programs_ended();
    if (is_killed_) root_->kill();
    // A failure must not wait for the deletion.
    if (end.code != 0 || step_.lifetime == plan::Lifetime::daemon) tell_loss(end);
  }

  Srun& starter_;
  std::shared_ptr<Root> root_;
  const plan::Plan& plan_;
  plan::Step step_;
  StepHandlers handlers_;
  Timer next_turn_;
  std::unique_ptr<Launched> srun_;
  bool is_waiting_ = true;
  bool is_stopping_ = false;
  bool is_killed_ = false;
  bool loss_is_told_ = false;
  bool closes_root_ = false;
};

void SharedRoots::Root::admit_guests() {
  for (Guest* guest : guests) guest->enter_if_settled();
}

Result<std::unique_ptr<Launched>> SharedRoots::start(const plan::Plan& plan, const plan::Step& step,
                                                     StepHandlers handlers) {
  // A restarted step has another name, and so gets a fresh copy.
  const Words sharing = steps_sharing_root(plan, step);
  if (sharing.empty()) return srun_.start(plan, step, std::move(handlers));
  std::shared_ptr<Root> root = roots_[sharing].lock();
  if (!root || !root->takes_guests()) {
    roots_[sharing] = root = std::make_shared<Root>();
    root->hold(srun_, plan, holder_step(plan, step, ++holders_));
  }
  return std::make_unique<Guest>(srun_, std::move(root), plan, step, std::move(handlers));
}

}  // namespace srtctl::launch
