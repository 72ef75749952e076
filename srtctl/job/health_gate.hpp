#pragma once

#include "srtctl/job/node_watch.hpp"
#include "srtctl/job/roll_call.hpp"
#include "srtctl/job/step_graph.hpp"

namespace srtctl::job {

/// Waits until the servers answer requests, and distinguishes a slow load from a hang.
class HealthGate {
 public:
  HealthGate(const Context& context, const StepGraph& steps, const NodeWatch& nodes, Callback on_healthy);

  /// To be called whenever a step's state has changed.
  void update();

 private:
  Words servers_where(const std::function<bool(const StepRun&)>& wanted) const;
  Words steps_awaiting_containers() const { return servers_where(&StepRun::awaits_container); }
  void listen_for_workers();
  void run_budget();
  void check_progress();
  std::string waiting_for() const;
  void give_up(record::Cause cause);

  const Context& context_;
  const StepGraph& steps_;
  const NodeWatch& nodes_;
  Callback on_healthy_;
  std::unique_ptr<Prober> prober_;
  std::map<std::string, std::unique_ptr<Prober>> worker_probers_;
  Timer budget_;
  Timer progress_timer_;
  Seconds budget_left_;
  std::optional<Instant> budget_runs_since_;
  Instant started_ = now();
  Instant last_progress_ = now();
  Instant last_told_ = now();
  std::string last_state_;
  std::optional<RollCall> roll_call_;  // Set once the gate has given up.
};

}  // namespace srtctl::job
