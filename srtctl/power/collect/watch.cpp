#include "srtctl/power/collect/watch.hpp"

#include "srtctl/power/curve.hpp"

namespace srtctl::power {

Watch::Watch(EventLoop& loop, net::HttpClient& client, WatchSpec spec, const CollectorCallbacks& callbacks)
    : spec_(std::move(spec)),
      callbacks_(callbacks),
      poller_(loop, client, spec_.url, spec_.schedule, [this](const Scrape& scrape) { return take(scrape); }) {}

bool Watch::awaited() const {
  return spec_.stake != Stake::nothing && !proved() && !lost_ && since(spec_.schedule.origin) < spec_.startup_timeout;
}

std::string Watch::describe_shortfall() const { return fmt::format("{} has {}", spec_.origin.node, shortfall_); }

void Watch::give_up() {
  lost_ = true;
  shortfall_ = fmt::format("lost its exporter, step {}", spec_.origin.step);
  if (proved()) warn(describe_shortfall());
  poller_.stop();
}

void Watch::check_for_gap() {
  if (!proved() || lost_ || in_gap_ || since(*last_complete_).count() <= kLongestGap) return;
  in_gap_ = true;
  warn(fmt::format("a gap in the power samples: for more than {} s {}", kLongestGap, describe_shortfall()));
}

bool Watch::take(const Scrape& scrape) {
  // Long enough for a restarted exporter to have opened its port, even in a container.
  constexpr Seconds kBetweenReports{10};
  const Yield yield = spec_.recorder->record(spec_.origin, scrape);
  answered_ = answered_ || scrape.response.ok();
  shortfall_ = yield.shortfall.empty() ? "an exporter that does not answer" : yield.shortfall;
  if (yield.shortfall.empty()) {
    if (std::exchange(in_gap_, false)) {
      warn(fmt::format("power samples from {} are back after {}", spec_.origin.node,
                       format_duration(since(*last_complete_))));
    }
    last_complete_ = now();
    last_reported_down_.reset();
  }
  const bool down = answered_ && scrape.response.outcome == net::HttpResponse::Outcome::refused;
  if (down && spec_.stake != Stake::nothing &&
      (!last_reported_down_ || since(*last_reported_down_) > kBetweenReports)) {
    last_reported_down_ = now();
    callbacks_.on_exporter_down(spec_.origin.step, spec_.origin.node);
  }
  return yield.anything;
}

void Watch::warn(const std::string& message) const {
  if (spec_.stake != Stake::nothing) callbacks_.on_warning(spec_.origin.node, message);
}

}  // namespace srtctl::power
