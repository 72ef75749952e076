#pragma once

#include <functional>
#include <string>

#include "srtctl/base/event_loop.hpp"

namespace srtctl::net {

/// `refused` still shows that the host's kernel is running.
enum class Connection { accepted, refused, no_answer };

/// Tries to connect to `port` of `address`, which must be numeric, and calls back with the outcome.
void try_connect(EventLoop& loop, const std::string& address, int port, Seconds timeout,
                 std::function<void(Connection)> on_done);

}  // namespace srtctl::net
