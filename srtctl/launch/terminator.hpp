#pragma once

#include <map>
#include <set>

#include "srtctl/launch/launcher.hpp"
#include "srtctl/process/run.hpp"

namespace srtctl::launch {

/// What the terminator must know of a step.
class Terminable : public Launched {
 public:
  virtual const std::string& name() const = 0;
  /// The signal that the step must get, as scancel names it.
  virtual std::string_view signal_name() const = 0;
  /// Whether the step's programs have ended, so that only the container runtime is still at work.
  virtual bool is_cleaning_up() const = 0;
};

/// Sends signals to steps through the controller, because SIGTERM to srun would kill the tasks outright. All requests
/// in one turn of the loop share one squeue call, and one scancel call for each signal.
class Terminator {
 public:
  Terminator(EventLoop& loop, std::string job_ids) : loop_(loop), next_round_(loop), job_ids_(std::move(job_ids)) {}

  void request(Terminable* step) {
    waiting_.insert(step);
    if (!call_) next_round_.after({}, [this] { find_steps(); });
  }
  void forget(Terminable* step) {
    waiting_.erase(step);
    asked_.erase(step);
  }

 private:
  void find_steps();
  void signal_steps(const Result<process::Output>& listing);
  void send_next_signal();

  EventLoop& loop_;
  Timer next_round_;
  std::string job_ids_;
  std::set<Terminable*> waiting_;
  std::set<Terminable*> asked_;
  std::map<std::string_view, Words> step_ids_by_signal_;
  std::unique_ptr<process::Capture> call_;
};

}  // namespace srtctl::launch
