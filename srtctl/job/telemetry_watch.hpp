#pragma once

#include <map>

#include "srtctl/job/step_graph.hpp"
#include "srtctl/power/collector.hpp"

namespace srtctl::job {

/// Runs the power collector beside the steps, and restarts the exporters that it depends on.
class TelemetryWatch {
 public:
  TelemetryWatch(const Context& context, StepGraph& steps) : context_(context), steps_(steps) {}

  /// `on_ready` is called once every sensor has given a reading. A sensor that the job can do without may have been
  /// given up instead.
  Result<> start(Callback on_ready);

  /// To be called whenever a step's state has changed.
  void update();
  /// Returns true if `step` is an exporter. This class then deals with the fault.
  bool handle_fault(const plan::Step& step, const record::Cause& cause);

  /// Call this when the job is ending.
  void restart_no_more() { restarting_ = false; }

  bool is_ready() const { return ready_; }
  power::Collector& collector() { return *collector_; }

 private:
  /// One planned exporter step on one host.
  struct Exporter {
    int restarts = 0;
    std::string running_as;  // The name of the step that runs the exporter now. Empty between attempts.
    std::unique_ptr<Timer> backoff;
  };

  void on_exporter_down(const std::string& step_name, const std::string& host);
  void on_sensors_proved(const std::vector<power::Shortfall>& shortfalls, const Callback& on_ready);
  void restart(const std::string& step_name, const std::string& host, const std::string& why);

  const Context& context_;
  StepGraph& steps_;
  std::unique_ptr<power::Collector> collector_;
  std::map<std::pair<std::string, std::string>, Exporter> exporters_;  // By planned step and host.
  bool launched_ = false;
  bool ready_ = false;
  bool restarting_ = true;
};

}  // namespace srtctl::job
