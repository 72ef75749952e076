#pragma once

#include "srtctl/net/http_client.hpp"
#include "srtctl/plan/step.hpp"

namespace srtctl::job {

/// Runs a list of readiness checks in order, and repeats each check until it passes.
class Prober {
 public:
  /// Says whether a log has shown the pattern of a `log` probe.
  using LogCheck = std::function<bool(const plan::Probe&)>;

  /// `on_ready` is never called before the constructor returns, and may destroy the Prober.
  Prober(EventLoop& loop, net::HttpClient& http, std::vector<plan::Probe> probes, LogCheck log_check,
         Callback on_ready);

  /// What the current check is still waiting for.
  const std::string& waiting_for() const { return waiting_for_; }
  /// If the current check is a request with a body, returns when it was first tried.
  std::optional<Instant> requesting_since() const;

 private:
  void attempt();
  void judge(std::optional<std::string> lack);

  EventLoop& loop_;
  net::HttpClient& http_;
  std::vector<plan::Probe> probes_;
  LogCheck log_check_;
  Callback on_ready_;
  Timer timer_;
  std::size_t current_ = 0;
  Instant current_since_ = now();
  std::string waiting_for_;
  Lifeline lifeline_;
};

}  // namespace srtctl::job
