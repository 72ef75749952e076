#pragma once

#include <map>

#include "srtctl/base/json.hpp"
#include "srtctl/power/collect/recorder.hpp"
#include "srtctl/power/package/table.hpp"

namespace srtctl::power {

/// Writes a manifest, and `samples.csv` beside it.
class CpuRecorder : public Recorder {
 public:
  static Result<std::unique_ptr<CpuRecorder>> create(const Path& manifest, const Words& hosts, bool simulated);

  Yield record(const PageOrigin& origin, const Scrape& scrape) override;
  Result<> flush() override { return samples_.flush(); }
  Result<> close();

 private:
  struct Tally {
    std::string_view source = "unknown";
    std::size_t sockets = 0;  // The most that one scrape has had.
    std::int64_t scrapes = 0;
    std::int64_t errors = 0;
  };

  Result<> write_manifest(std::optional<double> stopped_at) const;

  Path manifest_;
  bool simulated_ = false;
  double started_at_ = unix_now();
  TableWriter samples_;
  std::map<std::string, Tally> hosts_;
};

}  // namespace srtctl::power
