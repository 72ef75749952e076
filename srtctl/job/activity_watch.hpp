#pragma once

#include <memory>

#include "srtctl/job/context.hpp"

namespace srtctl::job {

/// Asks the engines' own metrics how many requests the server holds.
class ActivityWatch {
 public:
  /// Nothing if no page has any of the plan's gauges.
  using OnCount = std::function<void(std::optional<double> requests)>;

  explicit ActivityWatch(const Context& context) : context_(context), timer_(context.loop) {}

  /// Calls `on_count` once, after `delay`. An earlier question that is still open is forgotten.
  void ask(Seconds delay, OnCount on_count);
  void forget();

 private:
  struct Question {
    OnCount on_count;
    std::size_t open_pages = 0;
    std::optional<double> requests;
  };

  void read_pages();

  const Context& context_;
  Timer timer_;
  std::shared_ptr<Question> question_;  // Requests cannot be recalled, so they hold it weakly.
};

}  // namespace srtctl::job
