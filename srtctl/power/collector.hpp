#pragma once

// power/ measures watts, and decides whether they may be published. The Collector runs inside a job's supervisor. It
// polls the exporter on each node, and writes the samples into a folder called the power package (package/). The audit
// (audit/) reads nothing but a package's files, so the job and `srtctl power audit` reach the same verdict.

#include <functional>
#include <memory>
#include <string>

#include "srtctl/base/event_loop.hpp"
#include "srtctl/plan/plan.hpp"
#include "srtctl/power/audit/job_audit.hpp"

namespace srtctl::power {

/// A sensor that the job requires, and that gives no reading.
struct Shortfall {
  std::string step;
  std::string host;
  std::string text;  // Names the host, what it lacks and why.
};

/// What the collector tells the job. All must be set. None is called before Collector::start returns, or after
/// finish() was called.
struct CollectorCallbacks {
  /// Called once, when every sensor has given a reading or the time is up. If there is a shortfall, the job must not
  /// measure. A sensor that is only best effort gives a warning, and no shortfall.
  std::function<void(const std::vector<Shortfall>&)> on_ready;
  std::function<void(const std::string& host, const std::string& message)> on_warning;
  /// Called when an exporter that has answered before refuses connections. The call is repeated every few seconds while
  /// that lasts.
  std::function<void(const std::string& step, const std::string& host)> on_exporter_down;
};

/// How collecting ended.
struct Outcome {
  Words faults;                   // Records that could not be finished, and required CPU sensors that were lost.
  std::optional<JobAudit> audit;  // The audit of the closed package. Absent without GPU power, or after a fault.
};

/// Polls every exporter of a job on its own schedule, and writes the power package.
class Collector {
 public:
  /// Creates the package. `plan` is resolved and has `telemetry`.
  static Result<std::unique_ptr<Collector>> start(EventLoop& loop, const plan::Plan& plan, const Package& package,
                                                  CollectorCallbacks callbacks);
  /// If finish() was not called, the package is closed as interrupted. Only finish()'s callback may destroy the
  /// Collector, and no other callback.
  virtual ~Collector() = default;

  /// Starts polling, and the start-up timeout.
  virtual void exporters_launched() = 0;
  /// The step could not be started, or has ended and will not be restarted. An empty `host` means all of its nodes.
  virtual void exporter_lost(const std::string& step, const std::string& host = "") = 0;
  virtual void clock_not_synchronised(const std::string& host) = 0;
  virtual void benchmark_reaped() = 0;
  virtual void interrupted() = 0;

  /// Takes a last scrape, and writes the final manifest. The exporters must live until `on_finished` is called. That
  /// call never comes before finish() has returned.
  virtual void finish(std::function<void(Outcome)> on_finished) = 0;
};

}  // namespace srtctl::power
