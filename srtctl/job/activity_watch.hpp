#pragma once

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
  void read_pages(const OnReading& on_reading);
  void add_metric(const std::string& role, const power::Metric& metric);

  const Context& context_;
  Timer timer_;
  Reading reading_;
  std::size_t open_pages_ = 0;
  Lifeline lifeline_;
};

}  // namespace srtctl::job
