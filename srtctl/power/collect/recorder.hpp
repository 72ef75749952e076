#pragma once

#include "srtctl/power/collect/poller.hpp"

namespace srtctl::power {

/// Where a page comes from.
struct PageOrigin {
  std::string step;
  std::string host;
};

/// What a scrape brought.
struct Yield {
  bool anything = false;
  std::string shortfall;  // What it lacked and why; empty if nothing.
};

/// Turns the pages of one kind of exporter into files.
class Recorder {
 public:
  virtual ~Recorder() = default;

  /// Failed scrapes come here too.
  virtual Yield record(const PageOrigin& origin, const Scrape& scrape) = 0;
  virtual Result<> flush() = 0;
};

}  // namespace srtctl::power
