#include "srtctl/bench/controls.hpp"

#include "srtctl/base/log.hpp"

namespace srtctl::bench {
namespace {

constexpr Seconds kControlTimeout{30};
constexpr Seconds kProfileExportTimeout{600};  // A worker answers once it has written its trace.

net::HttpRequest control_request(std::string url, const Json& body, Seconds timeout = kControlTimeout) {
  return {.url = std::move(url), .method = "POST", .body = dump_json(body), .timeout = timeout};
}

net::HttpRequest slow_down_request(const std::string& worker, const Json& sleep_time) {
  return control_request(worker + "/slow_down", Json::Object{{"forward_sleep_time", sleep_time}});
}

/// All at once, since the workers of a job must enter and leave a profile together.
void send_controls(const std::vector<net::HttpRequest>& requests) {
  if (requests.empty()) return;
  EventLoop loop;
  net::HttpClient client(loop);
  std::size_t open = requests.size();
  for (const net::HttpRequest& request : requests) {
    client.send(request, [&](const net::HttpResponse& response) {
      if (!response.ok()) log::warning("POST {} failed: {}", request.url, response.describe());
      if (--open == 0) loop.stop();
    });
  }
  loop.run();
}

void set_slow_down(const Words& workers, const Json& sleep_time) {
  std::vector<net::HttpRequest> requests;
  for (const std::string& worker : workers) requests.push_back(slow_down_request(worker, sleep_time));
  send_controls(requests);
}

}  // namespace

Profiling::Profiling(const Settings& settings) : settings_(settings) {
  std::vector<net::HttpRequest> requests;
  for (const Profiler& profiler : settings.profilers) {
    requests.push_back(control_request(profiler.start_url, profiler.start_body));
  }
  send_controls(requests);
}

Profiling::~Profiling() {
  std::vector<net::HttpRequest> requests;
  for (const Profiler& profiler : settings_.profilers) {
    requests.push_back(control_request(profiler.stop_url, Json::Object{}, kProfileExportTimeout));
  }
  send_controls(requests);
}

SlowDown::SlowDown(EventLoop& loop, const Settings& settings)
    : settings_(settings), client_(loop), wait_(loop), held_(settings.slow_down_urls) {
  set_slow_down(held_, settings.slow_down_sleep_time);
  wait_.after(settings.slow_down_wait_time, [this] {
    for (const std::string& worker : settings_.slow_down_urls) {
      client_.send(slow_down_request(worker, nullptr), [this, worker](const net::HttpResponse& response) {
        if (response.ok()) std::erase(held_, worker);
      });
    }
  });
}

SlowDown::~SlowDown() { set_slow_down(held_, nullptr); }

}  // namespace srtctl::bench
