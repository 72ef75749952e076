#pragma once

#include "srtctl/power/collect/recorder.hpp"
#include "srtctl/power/collector.hpp"

namespace srtctl::power {

/// What the job stands to lose with an exporter.
enum class Stake {
  nothing,      // Not waited for, and never warned about.
  best_effort,  // Waited for, but the job goes on without it.
  required,
};

struct WatchSpec {
  PageOrigin origin;
  std::string url;
  Recorder* recorder = nullptr;
  Schedule schedule;
  Stake stake = Stake::nothing;
  Seconds startup_timeout{0};
};

/// One exporter on one host: polls it, and knows whether it has proved its sensors and whether it has fallen silent.
class Watch {
 public:
  Watch(EventLoop& loop, net::HttpClient& client, WatchSpec spec, const CollectorCallbacks& callbacks);

  const WatchSpec& spec() const { return spec_; }
  Poller& poller() { return poller_; }

  /// One scrape has brought every sensor.
  bool proved() const { return last_complete_.has_value(); }
  bool lost() const { return lost_; }
  /// Its proof may yet come in time.
  bool awaited() const;
  /// "node1 has no GPU power: ...".
  std::string describe_shortfall() const;

  /// Whatever answers on its port from now on is not our exporter.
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
