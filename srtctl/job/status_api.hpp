#pragma once

#include <deque>

#include "srtctl/net/http_client.hpp"
#include "srtctl/plan/plan.hpp"

namespace srtctl::job {

/// Tells the endpoints of `reporting.status` how a job is doing. Nothing waits for them, and their failures are
/// ignored.
class StatusApi {
 public:
  StatusApi(net::HttpClient& http, const plan::Site& site);

  void submitted(const std::string& job_id, const std::string& job_name, const std::string& recipe,
                 const Json& metadata);
  void update(const std::string& job_id, std::string_view status, std::string_view stage, std::string_view message,
              Json more = Json::Object{});

  /// Calls back once nothing is left to send, which may be at once.
  void when_sent(Callback callback);

 private:
  struct Endpoint {
    std::string url;
    std::deque<net::HttpRequest> queue;  // Sent one at a time, so that they arrive in order.
  };

  void enqueue(const std::string& method, const std::string& path, const Json& body);
  void send_next(Endpoint& endpoint);

  net::HttpClient& http_;
  std::string cluster_;
  Words headers_;
  std::vector<Endpoint> endpoints_;
  Callback on_sent_;
};

}  // namespace srtctl::job
