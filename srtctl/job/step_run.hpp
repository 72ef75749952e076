#pragma once

#include <set>

#include "srtctl/base/regex.hpp"
#include "srtctl/job/context.hpp"
#include "srtctl/job/log_follower.hpp"
#include "srtctl/job/prober.hpp"

namespace srtctl::job {

/// The life of one step: its start, its readiness, what its log says, and its end.
class StepRun {
 public:
  enum class State { waiting, starting, ready, stopping, ended };

  struct Callbacks {
    Callback on_change;
    /// Called when the step or one of its tasks has ended without being asked to stop. `clean` means that it exited
    /// with status 0.
    std::function<void(record::Cause, bool clean)> on_fault;
  };

  StepRun(const Context& context, plan::Step step, Callbacks callbacks);

  /// Starts the step. If the step has run before, its old log is set aside.
  void start() { launch_attempt(/*is_held=*/false); }
  /// Starts only the step's container. The program waits there until release() is called.
  void start_held() { launch_attempt(/*is_held=*/true); }
  void release();
  /// Sends SIGTERM, and then SIGKILL once the grace period is over.
  void stop();
  void kill();

  const plan::Step& step() const { return step_; }
  State state() const { return state_; }
  bool is_running() const { return state_ != State::waiting && state_ != State::ended; }
  /// Whether the container runtime is still pulling or unpacking the step's image. The step's own time limits have not
  /// begun then.
  bool awaits_container() const { return state_ == State::starting && awaits_container_; }
  bool is_held() const { return state_ == State::starting && is_held_; }
  /// Whether the step's program has yet to be started. Its container may be running already.
  bool awaits_turn() const { return state_ == State::waiting || is_held(); }
  /// Whether the step's program may still be running. The step lasts longer, because the container runtime then deletes
  /// the unpacked image.
  bool runs_its_program() const { return is_running() && !programs_have_ended_; }
  /// Whether the steps that wait for this step may start.
  bool has_been_ready() const { return has_been_ready_; }
  int restarts() const { return std::max(starts_ - 1, 0); }
  int exit_code() const { return exit_code_; }
  std::vector<Path> logs() const;
  std::size_t logged_bytes() const;

 private:
  void launch_attempt(bool is_held);
  void tell_start(const std::string& attempt_name);
  void check_gate(const Result<>& written);
  void await_container();
  void on_programs_started();
  void on_programs_ended();
  void await_readiness();
  void end_grace(Seconds grace);
  void on_task_lost(const launch::TaskEnd& task);
  void watch_logs();
  void poll_logs();
  void read_line(std::string_view line, const std::string& node);
  bool logs_have_shown(const plan::Probe& probe);
  void become_ready();
  void time_out(Seconds limit);
  void on_end(const launch::TaskEnd& end);
  void fault(const std::string& node, const std::string& what, record::Cause cause = {}, bool clean = false);

  const Context& context_;
  plan::Step step_;
  Callbacks callbacks_;
  State state_ = State::waiting;
  bool has_been_ready_ = false;
  bool is_held_ = false;
  bool awaits_container_ = false;
  bool programs_have_ended_ = false;
  bool loss_is_told_ = false;
  int starts_ = 0;
  int exit_code_ = 0;
  Instant started_at_;
  std::vector<Regex> fatal_patterns_;
  OrderedMap<Regex> awaited_patterns_;
  std::map<std::string, std::set<std::string>> shown_;  // For each awaited pattern, the logs that have shown it.
  std::vector<LogFollower> followers_;
  Timer log_timer_;
  Timer deadline_;
  std::unique_ptr<Prober> prober_;
  std::unique_ptr<launch::Launched> launched_;
};

}  // namespace srtctl::job
