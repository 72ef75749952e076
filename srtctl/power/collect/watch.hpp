#pragma once

#include "srtctl/power/collect/recorder.hpp"
#include "srtctl/power/collector.hpp"

namespace srtctl::power {

/// How much the job depends on an exporter.
enum class Stake {
  nothing,      // The job neither waits for the exporter nor warns about it.
  best_effort,  // The job waits for the exporter, but can go on without it.
  required,
};

struct WatchSpec {
  plan::MetricsPage origin;
  std::string url;
  Recorder* recorder = nullptr;
  Schedule schedule;
  Stake stake = Stake::nothing;
  Seconds startup_timeout{0};
};

/// Polls one exporter on one host. It tracks whether the exporter has delivered all its sensors, and whether it has
/// fallen silent.
class Watch {
 public:
  Watch(EventLoop& loop, net::HttpClient& client, WatchSpec spec, const CollectorCallbacks& callbacks);

  const WatchSpec& spec() const { return spec_; }
  Poller& poller() { return poller_; }

  /// Whether any scrape so far has brought a reading of every sensor.
  bool proved() const { return last_complete_.has_value(); }
  bool lost() const { return lost_; }
  /// Whether the job is still waiting for the first complete scrape.
  bool awaited() const;
  /// "node1 has no GPU power: ...".
  std::string describe_shortfall() const;

  /// Stops using the exporter. Whatever answers on its port from now on is not our exporter.
  void give_up();
  /// Reports a gap, once, while it still lasts.
  void check_for_gap();

 private:
  bool take(const Scrape& scrape);
  void warn(const std::string& message) const;

  WatchSpec spec_;
  const CollectorCallbacks& callbacks_;
  Poller poller_;
  std::string shortfall_ = "an exporter that has not answered yet";
  std::optional<Instant> last_complete_;
  std::optional<Instant> last_reported_down_;
  bool answered_ = false;
  bool in_gap_ = false;
  bool lost_ = false;
};

}  // namespace srtctl::power
