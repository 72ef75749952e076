#include "srtctl/sweep/follow.hpp"

#include "srtctl/base/log.hpp"
#include "srtctl/sweep/feasibility.hpp"
#include "srtctl/sweep/target.hpp"

namespace srtctl::sweep {
namespace {

/// Paces the calls to Slurm's controller. They are frequent at first and after each change, and then become rare.
/// Meanwhile srtctl's own files are watched, which is cheap.
class Pace {
 public:
  /// Pauses until it is time to ask again, or until `has_news`. False if a signal came.
  bool pause(Interrupts& interrupts, bool changed, const std::function<bool()>& has_news) {
    pause_ = changed ? kShortest : std::min(pause_ * 1.3, kLongest);
    const Instant start = now();
    do {
      if (interrupts.wait(kShortest)) return false;
    } while (since(start) < pause_ && !has_news());
    return true;
  }

 private:
  static constexpr Seconds kShortest{0.1};
  static constexpr Seconds kLongest{10};
  Seconds pause_ = kShortest;
};

/// Whether a job that was running has written its verdict since it was looked at.
bool has_new_verdict(const JobView* job) {
  return job->is_running() && !job->verdict && path_exists(job->directory.verdict());
}

/// A failure of squeue never means that a job has ended. The wait goes on, and warns once for each outage.
class Outage {
 public:
  template <class T>
  Result<bool> check(const Result<T>& look) {
    if (look) {
      told_ = false;
      return true;
    }
    if (!look.error().message.starts_with("squeue") && !launch::is_controller_trouble(look.error().message))
      return fail(look.error());
    if (!std::exchange(told_, true)) log::warning("{}; still waiting", look.error().message);
    return false;
  }

 private:
  bool told_ = false;
};

/// Returns a text that changes whenever a job starts, writes its verdict or leaves the queue.
std::string shape_of(const Progress& progress) {
  std::string shape;
  for (const JobView* job : progress.jobs()) {
    if (job->active)
      shape += fmt::format("{} {} {} {};", job->id, job->queued->state, job->queued->reason, job->verdict.has_value());
  }
  return shape;
}

/// Looks at the sweep twice, because its last job may have submitted a retry and left during the first look.
Result<Progress> look_on_at_the_end(const Folder& sweep) {
  Progress progress = TRY(look_at(sweep));
  TRY(settle_all(progress));
  return progress;
}

}  // namespace

Result<std::optional<JobView>> wait_for(const record::JobDirectory& job, Interrupts& interrupts,
                                        const std::function<void(const JobView&)>& on_look) {
  Pace pace;
  Outage outage;
  JobView last;
  const auto has_news = [&] {
    on_look(last);
    return has_new_verdict(&last);
  };
  for (std::string stage;;) {
    auto view = look_at(job);
    if (view && view->active && view->queued && may_never_pass(view->queued->reason)) {
      if (const auto sweep = sweep_of(job); sweep && is_ours(sweep->root) && advance(*sweep)) view = look_at(job);
    }
    if (TRY(outage.check(view))) {
      on_look(last = std::move(*view));
      if (!last.active) {
        TRY(settle(last, controller_of(job)));
        return last;
      }
    }
    const std::string before = std::exchange(stage, last.stage());
    if (!pace.pause(interrupts, stage != before, has_news)) return std::nullopt;
  }
}

Result<std::optional<Progress>> wait_for(const Folder& sweep, const Observer& observer,
                                         const std::function<void(const Progress&)>& on_look) {
  // Each job advances the sweep as it ends. The wait does so too, in case a job could not.
  constexpr Seconds kAdvancePeriod{30};
  Pace pace;
  Outage outage;
  std::optional<std::string> advanced_shape;
  for (Instant advanced_at = now();;) {
    auto progress = look_at(sweep);
    const bool changed = progress && advanced_shape != shape_of(*progress);
    const bool is_settled = progress && progress->is_over() && progress->succeeded();
    if (progress && progress->looks_on) {
      advanced_shape = shape_of(*progress);
      if (progress->is_over()) progress = look_on_at_the_end(sweep);
    } else if (progress && !is_settled && (changed || !progress->any_active() || since(advanced_at) > kAdvancePeriod)) {
      progress = advance(sweep, observer);
      advanced_at = now();
      if (progress) advanced_shape = shape_of(*progress);
    }
    if (TRY(outage.check(progress))) {
      on_look(*progress);
      if (progress->is_over()) return std::move(*progress);
    }
    const auto has_news = [&] { return progress && std::ranges::any_of(progress->jobs(), has_new_verdict); };
    if (!pace.pause(*observer.interrupts, changed, has_news)) return std::nullopt;
  }
}

}  // namespace srtctl::sweep
