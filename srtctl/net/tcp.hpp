#pragma once

#include <functional>
#include <string>

#include "srtctl/base/event_loop.hpp"

namespace srtctl::net {

/// Calls back with whether `address`, a numeric one, accepts a connection on `port` in time.
void try_connect(EventLoop& loop, const std::string& address, int port, Seconds timeout,
                 std::function<void(bool accepted)> on_done);

}  // namespace srtctl::net
