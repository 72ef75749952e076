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
  void close_one();

  Handler on_end_;
  std::vector<Absence> absent_;
  std::size_t open_ = 1;  // The requests that are unanswered, and one more until the constructor has returned.
  Lifeline lifeline_;
};

}  // namespace srtctl::job
