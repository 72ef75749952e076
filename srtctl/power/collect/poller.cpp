#include "srtctl/power/collect/poller.hpp"

namespace srtctl::power {

Poller::Poller(EventLoop& loop, net::HttpClient& client, std::string url, Schedule schedule, Handler on_scrape)
    : client_(client),
      request_{.url = std::move(url), .timeout = schedule.timeout, .body_limit = 16 * kMebibyte},
      schedule_(schedule),
      on_scrape_(std::move(on_scrape)),
      tick_timer_(loop),
      retry_timer_(loop) {}

void Poller::stop() {
  stopped_ = true;
  tick_timer_.cancel();
  retry_timer_.cancel();
  if (on_closed_) std::exchange(on_closed_, nullptr)();
}

void Poller::close(Callback on_closed) {
  on_closed_ = std::move(on_closed);
  if (stopped_) return stop();
  tick_timer_.cancel();
  ask_for(seq_ + 1);
}

void Poller::tick() {
  if (stopped_) return;
  const auto seq = std::max(seq_ + 1, static_cast<std::int64_t>(since(schedule_.origin) / schedule_.interval));
  const Seconds next = schedule_.interval * static_cast<double>(seq + 1);
  tick_timer_.at(schedule_.origin + std::chrono::ceil<Instant::duration>(next), [this] { tick(); });
  ask_for(seq);
}

void Poller::ask_for(std::int64_t seq) {
  constexpr Seconds kLongestPatience{0.5};
  seq_ = seq;
  unfinished_attempts_ = schedule_.insistent ? 2 : 1;
  if (schedule_.insistent) retry_timer_.after(std::min(schedule_.interval / 2, kLongestPatience), [this] { send(); });
  send();
}

void Poller::send() {
  // Limit the open requests. Otherwise an exporter that hangs would be flooded with connections, and use up our
  // descriptors.
  constexpr int kMostOpenRequests = 6;
  if (open_requests_ >= (schedule_.insistent ? kMostOpenRequests : 1)) {
    --unfinished_attempts_;
    return stop_if_closed();
  }
  ++open_requests_;
  client_.send(request_, [this, seq = seq_, asked = now(), asked_unix = unix_now()](net::HttpResponse response) {
    --open_requests_;
    const Seconds duration = since(asked);
    receive({seq, asked_unix + duration.count() / 2, duration, std::move(response)});
  });
}

void Poller::receive(const Scrape& scrape) {
  if (stopped_) return;
  if (scrape.seq == seq_) --unfinished_attempts_;
  const bool overtaken = scrape.seq <= delivered_seq_ || scrape.time <= delivered_time_;
  if (!overtaken && on_scrape_(scrape)) {
    delivered_seq_ = scrape.seq;
    delivered_time_ = scrape.time;
    if (scrape.seq == seq_) retry_timer_.cancel();
  }
  stop_if_closed();
}

void Poller::stop_if_closed() {
  if (on_closed_ && (delivered_seq_ == seq_ || unfinished_attempts_ == 0)) stop();
}

}  // namespace srtctl::power
