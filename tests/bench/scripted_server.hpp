#pragma once

#include <list>
#include <mutex>
#include <thread>

#include "srtctl/net/http_server.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {

struct Received {
  std::string path;
  std::string authorization;
  std::string connection;
  Json body;
};

/// A completions server on a thread of its own, whose answers the test decides. It serves no path below `/absent/`.
class ScriptedServer {
 public:
  using Exchange = std::shared_ptr<net::HttpExchange>;
  /// `number` counts completion requests from 0, which is the trial request.
  using Script = std::function<void(const Exchange&, const Json& request, std::size_t number)>;

  explicit ScriptedServer(Script script = answer_well);
  ~ScriptedServer();

  int port() const { return port_; }
  std::string url() const { return fmt::format("http://127.0.0.1:{}", port_); }
  std::vector<Received> received() const;

  /// For a script: sends `piece` a hundred times a second, for as long as the client listens.
  void keep_sending(const Exchange& exchange, const std::string& piece);

  static void answer_well(const Exchange& exchange, const Json& request, std::size_t number);
  /// Each piece is an HTTP chunk.
  static void stream(const Exchange& exchange, const Words& pieces);
  static std::string chunk(std::string_view finish_reason = "");
  static std::string usage(std::int64_t prompt_tokens, std::int64_t completion_tokens);

 private:
  EventLoop loop_;
  std::unique_ptr<net::HttpServer> server_;
  std::list<Timer> timers_;
  int port_ = 0;
  std::size_t completions_ = 0;
  mutable std::mutex mutex_;
  std::vector<Received> received_;
  std::thread thread_;
};

}  // namespace srtctl::test
