#pragma once

#include "srtctl/job/node_watch.hpp"
#include "srtctl/job/telemetry_watch.hpp"

namespace srtctl::job {

/// Winds a job down in order: the benchmark, the power package, the servers, then the teardown steps.
class Shutdown {
 public:
  /// `steps` and `telemetry` are null if the job never got that far. `on_done` is never called before the constructor
  /// returns. The servers stay up for as long as `keeps_servers` returns true, and update() asks it again.
  Shutdown(const Context& context, StepGraph* steps, NodeWatch& nodes, TelemetryWatch* telemetry,
           std::function<bool()> keeps_servers, Callback on_done);

  /// To be called whenever a step's state has changed.
  void update();
  void kill_everything();

  /// Null until the package is closed, and if there is none.
  const power::Outcome* power_outcome() const { return power_outcome_ ? &*power_outcome_ : nullptr; }

 private:
  enum class Stretch { benchmark, telemetry, servers, teardown, done };

  void begin(Stretch stretch);
  bool is_over() const;

  StepGraph* steps_;
  NodeWatch& nodes_;
  TelemetryWatch* telemetry_;
  std::function<bool()> keeps_servers_;
  Callback on_done_;
  Stretch stretch_ = Stretch::benchmark;
  std::optional<power::Outcome> power_outcome_;
  Timer first_turn_;
};

}  // namespace srtctl::job
