#include "srtctl/node/liveness.hpp"

#include "srtctl/net/tcp.hpp"

namespace srtctl::node {

void check_alive(EventLoop& loop, const std::string& address, const Lifeline& asker,
                 const std::function<void(bool)>& on_verdict, int knocks_left) {
  constexpr int kDiscardPort = 9;
  constexpr Seconds kKnockTimeout{1.4};
  const Instant knocked = now();
  net::try_connect(loop, address, kDiscardPort, kKnockTimeout, asker.guard([=, &loop, &asker](net::Connection answer) {
    const bool answered = answer != net::Connection::no_answer;
    if (answered || knocks_left == 1) return on_verdict(answered);
    // Pause between knocks. A connection to an unreachable host may fail at once, and three failures in one instant
    // prove no more than one.
    const auto pause = std::make_shared<Timer>(loop);
    pause->after(kKnockTimeout - since(knocked), asker.guard([=, &loop, &asker, keep = pause] {
      check_alive(loop, address, asker, on_verdict, knocks_left - 1);
    }));
  }));
}

}  // namespace srtctl::node
