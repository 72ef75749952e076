#include "srtctl/job/step_run.hpp"

#include <csignal>

#include "srtctl/job/diagnosis.hpp"
#include "srtctl/launch/step_script.hpp"

namespace srtctl::job {
namespace {

constexpr Seconds kLogPeriod{0.25};
constexpr Seconds kTeardownTimeout{300};
/// A program that outlasts SIGKILL by this long is stuck in the kernel, or its node does not answer.
constexpr Seconds kKillPatience{10};
/// Deleting an unpacked image takes seconds on a local disk, and minutes on a shared one.
constexpr Seconds kCleanUpPatience{300};

/// The nodes that each write their own log for the step.
Words logging_nodes(const plan::Step& step) {
  if (step.log.empty()) return {};
  return contains(step.log, "%N") ? step.nodes : Words{step.nodes.front()};
}

std::string name_nodes(const Words& nodes) { return first_few(nodes, nodes.size() <= 4 ? 4 : 1); }

}  // namespace

StepRun::StepRun(const Context& context, plan::Step step, Callbacks callbacks)
    : context_(context),
      step_(std::move(step)),
      callbacks_(std::move(callbacks)),
      log_timer_(context.loop),
      deadline_(context.loop) {
  if (step_.stage == plan::Stage::teardown) {
    step_.ready = {{.kind = plan::ProbeKind::log, .pattern = std::string(launch::kArmedLine)}};
  }
  // This cannot fail, because the compiler has refused invalid patterns.
  for (const std::string& pattern : step_.fatal_patterns) fatal_patterns_.push_back(Regex::compile(pattern).value());
  for (const plan::Probe& probe : step_.ready) {
    if (probe.kind == plan::ProbeKind::log)
      awaited_patterns_.set_default(probe.pattern, Regex::compile(probe.pattern).value());
  }
}

std::vector<Path> StepRun::logs() const {
  return mapped(logging_nodes(step_),
                [&](const auto& node) { return context_.directory.logs() / launch::log_name(step_, node); });
}

std::size_t StepRun::logged_bytes() const {
  std::size_t bytes = 0;
  for (const Path& log : logs()) bytes += size_of_file(log);
  return bytes;
}

void StepRun::release() {
  is_held_ = false;
  tell_start(step_.name);
  check_gate(launch::release_program(context_.plan, step_));
  if (awaits_container_) return;
  started_at_ = now();
  await_readiness();
}

void StepRun::check_gate(const Result<>& written) {
  if (!written) context_.fail(cause_of_failed_write(written.error()));
}

void StepRun::tell_start(const std::string& attempt_name) {
  const std::string_view verb = step_.stage == plan::Stage::teardown ? "preparing" : "starting";
  context_.journal.tell({.type = is_held_ ? record::EventType::step_held : record::EventType::step_started,
                         .step = step_.name,
                         .node = join(step_.nodes, ","),
                         .message = fmt::format("{} {}{} on {}", verb, is_held_ ? "the container of " : "",
                                                attempt_name, name_nodes(step_.nodes)),
                         .data = awaits_container_ ? Json::Object{{"image", step_.image}} : Json()});
}

void StepRun::launch_attempt(bool is_held) {
  is_held_ = is_held;
  plan::Step attempt = step_;
  if (starts_++ > 0) {
    attempt.name += fmt::format("_r{}", restarts());
    std::error_code ignored;
    for (const Path& log : logs()) std::filesystem::rename(log, fmt::format("{}.{}", log, restarts()), ignored);
  }
  started_at_ = now();
  state_ = State::starting;
  programs_have_ended_ = loss_is_told_ = false;
  awaits_container_ = !step_.image.empty();
  tell_start(attempt.name);
  if (is_held_) check_gate(launch::hold_program(context_.plan, attempt));
  auto launched = context_.launcher.start(context_.plan, attempt,
                                          {.on_task_lost = [this](const auto& task) { on_task_lost(task); },
                                           .on_end = [this](const auto& end) { on_end(end); },
                                           .on_programs_started = [this] { on_programs_started(); },
                                           .on_programs_ended = [this] { on_programs_ended(); }});
  if (!launched) {
    deadline_.after({}, [this, error = launched.error()] {
      on_end({.code = 127, .how = "could not be started: " + error.message});
    });
    return;
  }
  launched_ = std::move(*launched);
  watch_logs();
  step_.image.empty() ? await_readiness() : await_container();
}

void StepRun::await_container() {
  const Seconds limit = context_.plan.site.container_timeout_s;
  deadline_.after(limit, [this, limit] {
    fault(step_.nodes.size() == 1 ? step_.nodes[0] : "", "had no container after " + format_duration(limit),
          {.kind = record::Fault::container_timeout,
           .retry = record::Retry::as_is,
           .help = "`image_cache` in the cluster file imports an image once, before any GPU is held; "
                   "`container_start_timeout_seconds` raises the limit"});
    stop();
  });
}

void StepRun::on_programs_started() {
  if (!awaits_container()) return;
  awaits_container_ = false;
  deadline_.cancel();
  const Seconds waited = since(std::exchange(started_at_, now()));
  context_.journal.tell(
      {.type = record::EventType::container_started,
       .step = step_.name,
       .message = fmt::format("the container of {} has started after {}", step_.name, format_duration(waited)),
       .data = Json::Object{{"seconds", waited.count()}}});
  if (!is_held_) await_readiness();
  callbacks_.on_change();
}

void StepRun::on_programs_ended() {
  programs_have_ended_ = true;
  deadline_.after(kCleanUpPatience, [this] {
    context_.journal.warn(fmt::format("the container of {} was not removed within {}; its image may be left on {}",
                                      step_.name, format_duration(kCleanUpPatience), name_nodes(step_.nodes)),
                          step_.name);
    launched_->kill();
  });
  callbacks_.on_change();
}

void StepRun::on_task_lost(const launch::TaskEnd& task) {
  if (state_ == State::stopping) return;
  // If the step has only one task, the step's end would report the same loss again.
  loss_is_told_ = step_.ntasks == 1;
  if (task.lacked_controller)
    return fault("", task.how, {.kind = record::Fault::launch_failed, .retry = record::Retry::as_is});
  if (!task.in_container_runtime) return fault(task.node, task.how, {}, task.code == 0);
  const bool was_ended_from_outside = task.code == 128 + SIGKILL || task.code == 128 + SIGTERM;
  fault(task.node, "could not start its container",
        {.kind = record::Fault::container_start,
         .retry = was_ended_from_outside ? record::Retry::as_is : record::Retry::never});
}

void StepRun::await_readiness() {
  const bool is_teardown = step_.stage == plan::Stage::teardown;
  const bool is_daemon = step_.lifetime != plan::Lifetime::task;
  if (is_daemon || is_teardown) {
    prober_ = std::make_unique<Prober>(
        context_.loop, context_.http, step_.ready, [this](const plan::Probe& probe) { return logs_have_shown(probe); },
        [this] { become_ready(); });
  }
  auto limit = is_teardown ? kTeardownTimeout : step_.timeout_s;
  if (!limit && is_daemon) limit = context_.plan.health.timeout_s;
  if (limit) deadline_.after(*limit, [this, limit] { time_out(*limit); });
}

void StepRun::watch_logs() {
  followers_.clear();
  shown_.clear();
  if (!step_.echo_log && fatal_patterns_.empty() && awaited_patterns_.empty()) return;
  for (const std::string& node : logging_nodes(step_)) {
    followers_.emplace_back(context_.directory.logs() / launch::log_name(step_, node),
                            [this, node](std::string_view line) { read_line(line, node); });
  }
  if (step_.echo_log || !fatal_patterns_.empty()) poll_logs();
}

void StepRun::poll_logs() {
  log_timer_.after(kLogPeriod, [this] { poll_logs(); });
  for (LogFollower& follower : followers_) follower.poll();
}

void StepRun::read_line(std::string_view line, const std::string& node) {
  if (step_.echo_log) context_.journal.say(fmt::format("  {}", line));
  if (state_ != State::starting && state_ != State::ready) return;
  for (const auto& [text, pattern] : awaited_patterns_) {
    if (state_ == State::starting && pattern.found_in(line)) shown_[text].insert(node);
  }
  if (std::ranges::any_of(fatal_patterns_, [&](const Regex& pattern) { return pattern.found_in(line); })) {
    fault(node, "logged a fatal line", {.evidence = std::string(line)});
    stop();
  }
}

bool StepRun::logs_have_shown(const plan::Probe& probe) {
  for (LogFollower& follower : followers_) follower.poll();
  return shown_[probe.pattern].size() == followers_.size();
}

void StepRun::become_ready() {
  if (state_ != State::starting) return;
  if (!programs_have_ended_) deadline_.cancel();
  prober_.reset();
  state_ = State::ready;
  has_been_ready_ = true;
  if (step_.stage == plan::Stage::teardown) launched_->outlive_supervisor();
  record::Event event{.type = record::EventType::step_ready, .step = step_.name};
  if (step_.ready.empty() || step_.stage == plan::Stage::teardown) {
    context_.journal.record(std::move(event));
  } else {
    event.message = fmt::format("{} is ready after {}", step_.name, format_duration(since(started_at_)));
    context_.journal.tell(std::move(event));
  }
  callbacks_.on_change();
}

void StepRun::time_out(Seconds limit) {
  const std::string what =
      prober_ ? fmt::format("was not ready within {}: {}", format_duration(limit), prober_->waiting_for())
              : "did not finish within " + format_duration(limit);
  fault(step_.nodes.size() == 1 ? step_.nodes[0] : "", what,
        {.kind = record::Fault::step_timeout, .retry = record::Retry::as_is});
  stop();
}

void StepRun::stop() {
  if (state_ != State::starting && state_ != State::ready) return;
  const bool begins_teardown = step_.stage == plan::Stage::teardown && state_ == State::ready;
  state_ = State::stopping;
  if (!launched_) return;
  launched_->terminate();
  if (programs_have_ended_) return;
  const Seconds grace = begins_teardown ? step_.timeout_s.value_or(kTeardownTimeout) : step_.stop_grace_s;
  deadline_.after(grace, [this, grace] { end_grace(grace); });
}

void StepRun::end_grace(Seconds grace) {
  context_.journal.warn(
      fmt::format("{} still ran {} after SIGTERM, and was killed", step_.name, format_duration(grace)), step_.name);
  deadline_.after(kKillPatience, [this] { kill(); });
  launched_->kill_programs();
}

void StepRun::kill() {
  if (!is_running() || !launched_) return;
  state_ = State::stopping;
  deadline_.cancel();
  launched_->kill();
}

void StepRun::on_end(const launch::TaskEnd& end) {
  const bool was_asked = state_ == State::stopping && !loss_is_told_;
  state_ = State::ended;
  exit_code_ = end.code;
  has_been_ready_ = true;
  deadline_.cancel();
  log_timer_.cancel();
  for (LogFollower& follower : followers_) {
    while (step_.echo_log && follower.poll()) {
    }
  }
  context_.journal.record({.type = record::EventType::step_ended,
                           .step = step_.name,
                           .node = end.node,
                           .message = was_asked ? "stopped" : end.how,
                           .data = Json::Object{{"code", end.code}}});
  const bool is_lost = end.code != 0 || end.in_container_runtime || step_.lifetime == plan::Lifetime::daemon;
  if (!was_asked && is_lost) {
    if (!loss_is_told_) on_task_lost(end);
  } else if (step_.stage == plan::Stage::teardown && end.code != 0) {
    context_.journal.warn(fmt::format("{} {}", step_.name, end.how), step_.name, end.node);
  }
  prober_.reset();
  launched_.reset();
  callbacks_.on_change();
}

void StepRun::fault(const std::string& node, const std::string& what, record::Cause cause, bool clean) {
  cause.step = step_.name;
  cause.node = node;
  cause.summary = fmt::format("{} {}{}", step_.name, what, node.empty() ? "" : " on " + node);
  if (!cause.kind.empty()) cause.summary = fmt::format("{} on {} {}", step_.name, name_nodes(step_.nodes), what);
  callbacks_.on_fault(std::move(cause), clean);
}

}  // namespace srtctl::job
