#include "srtctl/node/exporters/server.hpp"

#include <csignal>

#include "srtctl/base/log.hpp"
#include "srtctl/net/http_client.hpp"
#include "srtctl/net/http_server.hpp"

namespace srtctl::node {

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

}  // namespace srtctl::node
