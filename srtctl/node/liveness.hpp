#pragma once

#include <memory>
#include <string>

#include "srtctl/base/event_loop.hpp"

namespace srtctl::node {

/// Tells a dead host from a busy one. It knocks at a port on which nothing listens, since a kernel refuses a connection
/// however starved its processes are. Three knocks in a row must go unanswered, which takes about four seconds.
/// `on_verdict` is called once, unless `asker` has expired by then.
void check_alive(EventLoop& loop, const std::string& address, const std::weak_ptr<void>& asker,
                 const std::function<void(bool alive)>& on_verdict, int knocks_left = 3);

}  // namespace srtctl::node
