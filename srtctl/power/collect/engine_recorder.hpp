#pragma once

#include <unordered_map>

#include "srtctl/power/collect/recorder.hpp"
#include "srtctl/power/package/table.hpp"

namespace srtctl::power {

/// Writes `engine_metrics.csv`: a row whenever a metric of an engine or a frontend has changed.
class EngineRecorder : public Recorder {
 public:
  static Result<std::unique_ptr<EngineRecorder>> create(const Path& folder);

  Yield record(const PageOrigin& origin, const Scrape& scrape) override;
  Result<> flush() override { return table_.flush(); }

 private:
  TableWriter table_;
  std::unordered_map<std::string, double> last_values_;
};

}  // namespace srtctl::power
