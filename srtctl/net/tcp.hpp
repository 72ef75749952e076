#pragma once

#include <functional>
#include <string>

#include "srtctl/base/event_loop.hpp"

namespace srtctl::net {

/// `refused` still shows that the host's kernel is running.
enum class Connection { accepted, refused, no_answer };

/// Calls back with what `address`, a numeric one, does with a connection to `port`.
void try_connect(EventLoop& loop, const std::string& address, int port, Seconds timeout,
                 std::function<void(Connection)> on_done);

}  // namespace srtctl::net
