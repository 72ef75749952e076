#pragma once

#include "srtctl/net/http_client.hpp"

namespace srtctl::power {

struct Scrape {
  std::int64_t seq = 0;  // The number of the scrape's tick.
  double time = 0;       // Midway between request and answer, in Unix time.
  Seconds duration{0};
  net::HttpResponse response;
};

struct Schedule {
  Instant origin;  // The time of tick 0.
  Seconds interval{1};
  Seconds timeout{2};
  /// If set, a request is sent at every tick, even while earlier requests are open. A tick that has brought no answer
  /// gets one more request. So a lost request costs no sample.
  bool insistent = true;
};

/// Asks one address for its page at every tick. Ticks that were missed are not made up for.
class Poller {
 public:
  /// Returns whether the scrape brought any reading. The scrapes that did are in rising order of both tick and time.
  using Handler = std::function<bool(const Scrape&)>;

  /// The Poller must outlive the client's open requests.
  Poller(EventLoop& loop, net::HttpClient& client, std::string url, Schedule schedule, Handler on_scrape);

  void start() { tick(); }
  /// Stops sending requests and calling the handler.
  void stop();
  /// Takes a last scrape now, then stops and calls back.
  void close(Callback on_closed);

 private:
  void tick();
  void ask_for(std::int64_t seq);
  void send();
  void receive(const Scrape& scrape);
  void stop_if_closed();

  net::HttpClient& client_;
  net::HttpRequest request_;
  Schedule schedule_;
  Handler on_scrape_;
  Timer tick_timer_;
  Timer retry_timer_;
  std::int64_t seq_ = -1;
  int unfinished_attempts_ = 0;  // The attempts of this tick that have not finished, including those not sent yet.
  int open_requests_ = 0;
  std::int64_t delivered_seq_ = -1;
  double delivered_time_ = 0;
  bool stopped_ = false;
  Callback on_closed_;
};

}  // namespace srtctl::power
