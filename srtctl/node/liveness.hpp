#pragma once

#include <string>

#include "srtctl/base/event_loop.hpp"

namespace srtctl::node {

/// Distinguishes a dead host from a busy host. It knocks, which means that it connects to a port on which nothing
/// listens. A live kernel refuses that connection even if its processes are starved. The host is dead if three knocks
/// in a row go unanswered, which takes about four seconds. `on_verdict` is called once, unless `asker` is gone by then.
void check_alive(EventLoop& loop, const std::string& address, const Lifeline& asker,
                 const std::function<void(bool alive)>& on_verdict, int knocks_left = 3);

}  // namespace srtctl::node
