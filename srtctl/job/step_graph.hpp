#pragma once

#include <list>
#include <map>

#include "srtctl/job/step_run.hpp"

namespace srtctl::job {

/// All the steps of a job: starts each once those before it are ready, applies its policy when it fails, and stops them
/// in reverse order.
class StepGraph {
 public:
  using Filter = std::function<bool(const plan::Step&)>;

  struct Callbacks {
    Callback on_change;  // Called on a turn of the loop of its own.
    /// Offered each fault of a step that may fail; true if it has been dealt with.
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

  /// Starts nothing more, and stops the chosen steps, each once those that were started after it have ended.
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
