#pragma once

#include "srtctl/net/http_client.hpp"

namespace srtctl::power {

struct Scrape {
  std::int64_t seq = 0;  // The number of its tick.
  double time = 0;       // Midway between request and answer, in Unix time.
  Seconds duration{0};
  net::HttpResponse response;
};

struct Schedule {
  Instant origin;  // Of tick 0.
  Seconds interval{1};
  Seconds timeout{2};
  /// Ask at every tick although earlier requests are still open, and once more within a tick that has brought nothing.
  /// A lost request then costs no sample.
  bool insistent = true;
};

/// Asks one address for its page at every tick. Ticks that were missed are not made up for.
class Poller {
 public:
  /// Gives whether the scrape brought anything. Those that did come in rising order of both tick and time.
  using Handler = std::function<bool(const Scrape&)>;

  /// Must outlive the client's open requests.
  Poller(EventLoop& loop, net::HttpClient& client, std::string url, Schedule schedule, Handler on_scrape);

  void start() { tick(); }
  /// No more requests, and no more calls of the handler.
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
  int unfinished_attempts_ = 0;  // Of this tick, sent or not.
  int open_requests_ = 0;
  std::int64_t delivered_seq_ = -1;
  double delivered_time_ = 0;
  bool stopped_ = false;
  Callback on_closed_;
};

}  // namespace srtctl::power
