#include "srtctl/job/idle_watch.hpp"

namespace srtctl::job {
namespace {

Seconds idle_look_period(const plan::Plan& plan) { return std::min(plan.idle_timeout_s / 10, Seconds(5)); }

}  // namespace

IdleWatch::IdleWatch(const Context& context, const StepGraph& steps, Callback on_idle)
    : context_(context), steps_(steps), on_idle_(std::move(on_idle)), activity_(context), timer_(context.loop) {
  look_for_gauges([this] { look(); });
}

void IdleWatch::look_for_gauges(const Callback& if_none) {
  activity_.ask(idle_look_period(context_.plan), [this, if_none](const ActivityWatch::Reading& server) {
    has_gauges_ = server.requests.has_value();
    has_gauges_ ? judge(server.prompt_tokens, server.requests > 0) : if_none();
  });
}

/// Asking for metrics makes logs grow. So the watch follows either the metrics or the logs, and never both.
void IdleWatch::look() {
  const Seconds period = idle_look_period(context_.plan);
  if (!has_gauges_) return timer_.after(period, [this] { judge(logged_bytes(), false); });
  activity_.ask(period,
                [this](const ActivityWatch::Reading& server) { judge(server.prompt_tokens, server.requests > 0); });
}

void IdleWatch::judge(double work_done, bool is_working) {
  if (std::exchange(work_done_, work_done) != work_done || is_working || is_locked(context_.directory.bench_lock()))
    used_at_ = now();
  if (since(used_at_) < context_.plan.idle_timeout_s) return look();
  // The first reading may have failed, or come before the engine had published its gauges.
  has_gauges_ ? Callback(on_idle_)() : look_for_gauges(on_idle_);
}

double IdleWatch::logged_bytes() const {
  std::size_t bytes = 0;
  for (const StepRun& run : steps_.runs()) {
    if (run.step().kind == plan::StepKind::worker || run.step().kind == plan::StepKind::frontend)
      bytes += run.logged_bytes();
  }
  return static_cast<double>(bytes);
}

}  // namespace srtctl::job
