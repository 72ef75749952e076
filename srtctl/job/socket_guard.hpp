#pragma once

// Some programs cannot be told where to listen or connect. A job steers their sockets itself, in two cases. Under
// `srtctl run`, nothing may listen beyond loopback. And where a job's ports have moved, a client that has the usual API
// port written into it must not reach the job that holds that port.

#include "srtctl/job/context.hpp"
#include "srtctl/node/ports.hpp"

namespace srtctl::job {

/// Whether the step is a client that srtctl did not write, and that may therefore keep to the usual API port.
bool is_foreign_client(const plan::Plan& plan, const plan::Step& step);

class SocketGuard {
 public:
  /// Makes the steps of `plan` that need it preload the library of srtctl/socket_guard.cpp. `plan` has its final ports,
  /// and `usual_api_port` is the one that it was compiled with.
  SocketGuard(const Context& context, plan::Plan& plan, int usual_api_port);

 private:
  void close_open_listeners();

  const Context& context_;
  node::ListenerConfiner confiner_;
  Timer timer_;
};

}  // namespace srtctl::job
