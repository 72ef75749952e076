#pragma once

#include <memory>

#include "srtctl/job/context.hpp"
#include "srtctl/power/prometheus.hpp"
#include "srtctl/record/engine_load.hpp"

namespace srtctl::job {

/// Asks the engines' own metrics how many requests the server holds.
class ActivityWatch {
 public:
  struct Reading {
    std::optional<double> requests;  // Nothing if no page has any of the plan's gauges.
    double prompt_tokens = 0;        // Since the start, so a request that came and went between two readings shows.
    std::vector<record::EngineLoad> roles;
  };
  using OnReading = std::function<void(const Reading&)>;

  explicit ActivityWatch(const Context& context) : context_(context), timer_(context.loop) {}

  /// Calls `on_reading` once, after `delay`. An earlier question that is still open is forgotten.
  void ask(Seconds delay, OnReading on_reading);
  void forget();

 private:
  struct Question {
    OnReading on_reading;
    std::size_t open_pages = 0;
    Reading reading;
  };

  void read_pages();
  static void add_metric(const plan::Activity& activity, const std::string& role, const power::Metric& metric,
                         Reading& reading);

  const Context& context_;
  Timer timer_;
  std::shared_ptr<Question> question_;  // Requests cannot be recalled, so they hold it weakly.
};

}  // namespace srtctl::job
