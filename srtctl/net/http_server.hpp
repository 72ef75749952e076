#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "srtctl/base/event_loop.hpp"
#include "srtctl/base/result.hpp"

namespace srtctl::net {

/// One request, and the means to answer it now or later. Destroying an unanswered exchange closes the connection.
class HttpExchange {
 public:
  virtual ~HttpExchange() = default;

  virtual std::string_view method() const = 0;
  /// The request's path, without its query.
  virtual std::string_view path() const = 0;
  virtual std::string_view header(std::string_view name) const = 0;
  virtual const std::string& body() const = 0;

  virtual void respond(int status, std::string_view content_type, std::string_view body) = 0;

  /// Starts a response with status 200, whose body is then sent in chunks.
  virtual void begin_stream(std::string_view content_type) = 0;
  virtual void write(std::string_view chunk) = 0;
  virtual void end_stream() = 0;

  /// False once a write has shown that the client is gone.
  virtual bool connected() const = 0;
};

using HttpHandler = std::function<void(const std::shared_ptr<HttpExchange>&)>;

/// An HTTP/1.1 server on Beast.
class HttpServer {
 public:
  /// With port 0, the kernel chooses a free port.
  static Result<std::unique_ptr<HttpServer>> listen(EventLoop& loop, const std::string& address, int port,
                                                    HttpHandler handler);
  ~HttpServer();

  int port() const;

 private:
  struct Listener;
  class Connection;
  explicit HttpServer(std::shared_ptr<Listener> listener) : listener_(std::move(listener)) {}
  std::shared_ptr<Listener> listener_;
};

}  // namespace srtctl::net
