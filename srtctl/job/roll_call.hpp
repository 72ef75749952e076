#pragma once

#include "srtctl/job/context.hpp"

namespace srtctl::job {

/// Asks each worker and each frontend, all at once, for its own health.
class RollCall {
 public:
  struct Absence {
    const plan::Step* step;
    net::HttpResponse response;
  };
  using Handler = std::function<void(const std::vector<Absence>&)>;

  /// `on_end` gets the servers that did not report good health, workers first. It is not called after the RollCall is
  /// destroyed.
  RollCall(const Context& context, Handler on_end);

 private:
  struct Round;
  std::shared_ptr<Round> round_;
  Timer timer_;
};

}  // namespace srtctl::job
