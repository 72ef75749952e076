#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "srtctl/base/event_loop.hpp"
#include "srtctl/base/ordered_map.hpp"
#include "srtctl/base/result.hpp"

namespace srtctl::net {

/// One request and the way to answer it, at once or later. Dropping it unanswered closes the connection.
class HttpExchange {
 public:
  virtual ~HttpExchange() = default;

  virtual std::string_view method() const = 0;
  /// Without the query.
  virtual std::string_view path() const = 0;
  virtual std::string_view header(std::string_view name) const = 0;
  virtual const std::string& body() const = 0;

  virtual void respond(int status, std::string_view content_type, std::string_view body) = 0;

  /// A response of status 200 that is sent in chunks.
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
  /// Port 0 takes any free one.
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
