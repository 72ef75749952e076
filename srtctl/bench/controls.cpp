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
void send_controls(const std::vector<Control>& controls) {
  if (controls.empty()) return;
  EventLoop loop;
  net::HttpClient client(loop);
  std::size_t open = controls.size();
  for (const Control& control : controls) {
    send_control(client, control, [&](bool) {
      if (--open == 0) loop.stop();
    });
  }
  loop.run();
}

Control slow_down_control(const std::string& worker, const Json& sleep_time) {
  return {{worker}, "/slow_down", Json::Object{{"forward_sleep_time", sleep_time}}};
}

void set_slow_down(const Words& workers, const Json& sleep_time) {
  std::vector<Control> controls;
  for (const std::string& worker : workers) controls.push_back(slow_down_control(worker, sleep_time));
  send_controls(controls);
}

}  // namespace

Profiling::Profiling(const plan::Workload& workload) : workload_(workload) {
  std::vector<Control> controls;
  for (const plan::Profiler& profiler : workload.profilers)
    controls.push_back({profiler.base_urls, "/start_profile", profiler.start_body});
  send_controls(controls);
}

Profiling::~Profiling() {
  std::vector<Control> controls;
  for (const plan::Profiler& profiler : workload_.profilers)
    controls.push_back({profiler.base_urls, "/stop_profile", Json::Object{}, kProfileExportTimeout});
  send_controls(controls);
}

SlowDown::SlowDown(EventLoop& loop, const plan::Workload& workload)
    : workload_(workload), client_(loop), wait_(loop), held_(workload.slow_down_urls) {
  set_slow_down(held_, workload.slow_down_sleep_time);
  wait_.after(workload.slow_down_wait_time, [this] {
    for (const std::string& worker : workload_.slow_down_urls) {
      send_control(client_, slow_down_control(worker, nullptr), [this, worker](bool obeyed) {
        if (obeyed) std::erase(held_, worker);
      });
    }
  });
}

SlowDown::~SlowDown() { set_slow_down(held_, nullptr); }

}  // namespace srtctl::bench
