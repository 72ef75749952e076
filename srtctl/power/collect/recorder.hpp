#pragma once

#include "srtctl/plan/telemetry.hpp"
#include "srtctl/power/collect/poller.hpp"

namespace srtctl::power {

/// What a scrape brought.
struct Yield {
  bool anything = false;
  std::string shortfall;  // What the scrape lacked, and why. Empty if it was complete.
};

/// Turns the pages of one kind of exporter into files.
class Recorder {
 public:
  virtual ~Recorder() = default;

  /// This is called for failed scrapes too.
  virtual Yield record(const plan::MetricsPage& origin, const Scrape& scrape) = 0;
  virtual Result<> flush() = 0;
  virtual Result<> close() { return {}; }
};

/// Writes a manifest, and `samples.csv` beside it.
Result<std::unique_ptr<Recorder>> make_cpu_recorder(const Path& manifest, const Words& hosts, bool simulated);
/// Writes `engine_metrics.csv`: a row whenever a metric of an engine or a frontend has changed.
Result<std::unique_ptr<Recorder>> make_engine_recorder(const Path& folder);

}  // namespace srtctl::power
