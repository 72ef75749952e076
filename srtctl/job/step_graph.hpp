#pragma once

#include <list>
#include <map>

#include "srtctl/job/step_run.hpp"

namespace srtctl::job {

/// Runs all steps of a job. It starts each step once the steps that it waits for are ready, applies the step's policy
/// if it fails, and stops the steps in reverse order.
class StepGraph {
 public:
  using Filter = std::function<bool(const plan::Step&)>;

  struct Callbacks {
    Callback on_change;  // Always called from a later turn of the loop.
    /// Called for each fault of a step that is allowed to fail. Returns true if it has dealt with the fault.
    std::function<bool(const plan::Step&, const record::Cause&)> on_tolerated_fault;
  };

  StepGraph(const Context& context, Callbacks callbacks);

  /// Lets the steps of `stage` start. A benchmark's client also waits until it is given its turn.
  void open(plan::Stage stage);
  /// Starts the containers of the servers and of the first few benchmarks, so that their images are unpacked side by
  /// side. Each program still waits for its turn.
  void start_containers_ahead();
  void give_turn(const std::string& client);
  /// Adds a step that the plan does not have, and starts it.
  void start_extra(plan::Step step);
  void mark_serving() { serving_ = true; }

  /// Starts no further step, and stops the chosen steps. A step is stopped only once the steps that waited for it have
  /// ended.
  void stop(Filter chosen);
  /// Kills the chosen steps at once.
  void kill(const Filter& chosen);

  bool all_ready(plan::Stage stage) const;
  bool any_running(const Filter& chosen) const;
  StepRun& run_of(const std::string& step_name) { return *by_name_.at(step_name); }
  const std::list<StepRun>& runs() const { return runs_; }

 private:
  StepRun& add(plan::Step step);
  void changed();
  void start_what_can();
  void stop_what_can();
  void on_fault(StepRun& run, record::Cause cause, bool clean);
  bool try_restart(StepRun& run, const record::Cause& cause, bool clean);
  std::vector<StepRun*> siblings_of(const StepRun& run);

  const Context& context_;
  Callbacks callbacks_;
  std::list<StepRun> runs_;
  std::map<std::string, StepRun*, std::less<>> by_name_;
  std::set<plan::Stage> open_stages_;
  std::string client_in_turn_;
  bool serving_ = false;
  bool starts_ahead_ = false;
  Filter stopping_;
  std::map<StepRun*, Instant> restart_due_;
  Json restart_history_ = Json::Array{};
  Timer next_turn_;
  Timer restart_timer_;
};

}  // namespace srtctl::job
