#pragma once

#include <memory>

#include "srtctl/net/http_client.hpp"
#include "srtctl/plan/step.hpp"

namespace srtctl::job {

/// Why `response` does not pass an HTTP probe, in words; nothing if it does.
std::optional<std::string> shortfall(const plan::Probe& probe, const net::HttpResponse& response);

/// Repeats each of a list of probes, in order, until it passes.
class Prober {
 public:
  /// Says whether a log has shown the pattern of a `log` probe.
  using LogCheck = std::function<bool(const plan::Probe&)>;

  /// `on_ready` is never called before the constructor returns, and may destroy the Prober.
  Prober(EventLoop& loop, net::HttpClient& http, std::vector<plan::Probe> probes, LogCheck log_check,
         Callback on_ready);

  /// What the current probe lacks.
  const std::string& waiting_for() const { return waiting_for_; }
  /// Since when the current probe, a request with a body, has been tried. Nothing for the other kinds.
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
  std::shared_ptr<bool> alive_ = std::make_shared<bool>();  // Requests cannot be recalled.
};

}  // namespace srtctl::job
