#include "srtctl/node/liveness.hpp"

#include "srtctl/net/tcp.hpp"

namespace srtctl::node {

void check_alive(EventLoop& loop, const std::string& address, const std::weak_ptr<void>& asker,
                 const std::function<void(bool)>& on_verdict, int knocks_left) {
  constexpr int kDiscardPort = 9;
  constexpr Seconds kKnockTimeout{1.4};
  const auto pause = std::make_shared<Timer>(loop);
  const Instant next_knock = now() + std::chrono::duration_cast<Instant::duration>(kKnockTimeout);
  net::try_connect(loop, address, kDiscardPort, kKnockTimeout, [=, &loop](net::Connection answer) {
    if (asker.expired()) return;
    if (answer != net::Connection::no_answer || knocks_left == 1)
      return on_verdict(answer != net::Connection::no_answer);
    // Pause between knocks. A connection to an unreachable host may fail at once, and three failures in one instant
    // prove no more than one.
    pause->at(next_knock, [=, &loop, keep = pause] { check_alive(loop, address, asker, on_verdict, knocks_left - 1); });
  });
}

}  // namespace srtctl::node
