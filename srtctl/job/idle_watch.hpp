#pragma once

#include "srtctl/job/activity_watch.hpp"
#include "srtctl/job/step_graph.hpp"

namespace srtctl::job {

/// Notices when nobody uses a `--serve-only` job any more.
class IdleWatch {
 public:
  /// `on_idle` is called once nothing has used the server for the plan's `idle_timeout_s`. It may destroy the watch.
  IdleWatch(const Context& context, const StepGraph& steps, Callback on_idle);

 private:
  void look_for_gauges(const Callback& if_none);
  void look();
  void judge(double work_done, bool is_working);
  double logged_bytes() const;

  const Context& context_;
  const StepGraph& steps_;
  Callback on_idle_;
  ActivityWatch activity_;
  Timer timer_;
  bool has_gauges_ = false;
  double work_done_ = 0;
  Instant used_at_ = now();
};

}  // namespace srtctl::job
