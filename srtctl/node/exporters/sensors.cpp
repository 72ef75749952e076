#include "srtctl/node/exporters/sensors.hpp"

#include <csignal>

#include "srtctl/base/log.hpp"
#include "srtctl/base/text.hpp"
#include "srtctl/net/http_client.hpp"
#include "srtctl/net/http_server.hpp"

namespace srtctl::node {

Result<Sensors> open_cpu_sensors(std::string_view source, const Path& hwmon_root, const Path& powercap_root) {
  // ACPI comes first because it alone sees a whole Grace socket.
  const std::pair<std::string_view, std::function<Result<Sensors>()>> openers[] = {
      {"acpi", [&] { return open_acpi_sensors(hwmon_root); }},
      {"dcgm", open_dcgm_cpu_sensors},
      {"rapl", [&] { return open_rapl_sensors(powercap_root); }},
  };
  Words failures;
  for (const auto& [name, open] : openers) {
    if (source != name && source != "auto") continue;
    auto sensors = open();
    if (sensors) return sensors;
    failures.push_back(fmt::format("{}: {}", name, sensors.error().message));
  }
  return fail("this node has no CPU power sensor ({})", join(failures, "; "));
}

Result<> serve_sensors(const Sensors& sensors, const std::string& address, int port) {
  EventLoop loop;
  const SignalWatch signals(loop, {SIGINT, SIGTERM}, [&](int) { loop.stop(); });
  const auto answer = [&](const std::shared_ptr<net::HttpExchange>& exchange) {
    if (exchange->path() == "/metrics") return exchange->respond(200, "text/plain; version=0.0.4", sensors());
    if (exchange->path() == "/health") return exchange->respond(200, "text/plain", "ok\n");
    exchange->respond(404, "text/plain", "the readings are at /metrics\n");
  };
  const auto server = TRY(net::HttpServer::listen(loop, address, port, answer));
  log::info("serving {}", net::http_url(address, server->port(), "/metrics"));
  loop.run();
  return {};
}

std::string read_attribute(const Path& file) { return std::string(trim(read_file(file, kMebibyte).value_or(""))); }

}  // namespace srtctl::node
