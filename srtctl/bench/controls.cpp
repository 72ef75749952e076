#include "srtctl/bench/controls.hpp"

#include "srtctl/base/log.hpp"

namespace srtctl::bench {
namespace {

constexpr std::size_t kLongestRefusal = 300;
constexpr Seconds kControlTimeout{30};
constexpr Seconds kProfileExportTimeout{600};  // A worker answers once it has written its trace.

struct Control {
  Words bases;  // If one URL answers 404, the next is tried.
  std::string path;
  Json body;
  Seconds timeout = kControlTimeout;
};

/// Calls back with whether the worker obeyed.
void send_control(net::HttpClient& client, Control control, const std::function<void(bool)>& on_done) {
  const net::HttpRequest request{.url = control.bases.at(0) + control.path,
                                 .method = "POST",
                                 .body = dump_json(control.body),
                                 .timeout = control.timeout};
  control.bases.erase(control.bases.begin());
  client.send(request, [&client, url = request.url, rest = std::move(control),
                        on_done](const net::HttpResponse& response) {
    if (response.status == 404 && !rest.bases.empty()) return send_control(client, rest, on_done);
    // Dynamo passes an engine's refusal on with status 200.
    const bool refused = parse_json(response.body).value_or(Json())["status"].text() == "error";
    if (refused || !response.ok())
      log::warning("POST {} failed: {}", url, refused ? response.body.substr(0, kLongestRefusal) : response.describe());
    on_done(response.ok() && !refused);
  });
}

/// The controls are sent all at once, because a job's workers must start and stop profiling together.
void send_controls(const auto& workers, const auto& control_for) {
  if (workers.empty()) return;
  EventLoop loop;
  net::HttpClient client(loop);
  std::size_t open = workers.size();
  for (const auto& worker : workers) {
    send_control(client, control_for(worker), [&](bool) {
      if (--open == 0) loop.stop();
    });
  }
  loop.run();
}

Control slow_down_control(const Json& sleep_time, const std::string& worker) {
  return {{worker}, "/slow_down", Json::Object{{"forward_sleep_time", sleep_time}}};
}

}  // namespace

Profiling::Profiling(const plan::Workload& workload) : workload_(workload) {
  send_controls(workload.profilers, [](const plan::Profiler& profiler) {
    return Control{profiler.base_urls, "/start_profile", profiler.start_body};
  });
}

Profiling::~Profiling() {
  send_controls(workload_.profilers, [](const plan::Profiler& profiler) {
    return Control{profiler.base_urls, "/stop_profile", Json::Object{}, kProfileExportTimeout};
  });
}

SlowDown::SlowDown(EventLoop& loop, const plan::Workload& workload)
    : workload_(workload), client_(loop), wait_(loop), held_(workload.slow_down_urls) {
  send_controls(held_, std::bind_front(slow_down_control, workload.slow_down_sleep_time));
  wait_.after(workload.slow_down_wait_time, [this] {
    for (const std::string& worker : workload_.slow_down_urls) {
      send_control(client_, slow_down_control(nullptr, worker), [this, worker](bool obeyed) {
        if (obeyed) std::erase(held_, worker);
      });
    }
  });
}

SlowDown::~SlowDown() { send_controls(held_, std::bind_front(slow_down_control, nullptr)); }

}  // namespace srtctl::bench
