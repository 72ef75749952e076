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
    std::optional<double> requests;  // Absent if no metrics page has any of the plan's gauges.
    double prompt_tokens = 0;  // A running total, so it also reveals a request that came and went between two readings.
    std::vector<record::EngineLoad> roles;
  };
  using OnReading = std::function<void(const Reading&)>;

  explicit ActivityWatch(const Context& context) : context_(context), timer_(context.loop) {}

  /// Reads the metrics after `delay`, and calls `on_reading` once. An earlier call that is still open is forgotten.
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
  std::shared_ptr<Question> question_;  // HTTP requests cannot be cancelled, so they hold only a weak pointer to this.
};

}  // namespace srtctl::job
