#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "srtctl/base/event_loop.hpp"
#include "srtctl/base/result.hpp"

namespace srtctl::net {

class TlsContext;

/// Settings that verify a server's certificate for `host`, against the system's authorities or SSL_CERT_FILE.
std::shared_ptr<TlsContext> tls_for(std::string host);

struct Endpoint {
  std::string address;  // A numeric address.
  int port = 0;
  std::shared_ptr<TlsContext> tls;  // Null for plain HTTP.
};

class StreamListener {
 public:
  virtual ~StreamListener() = default;

  virtual void on_head(int status, std::string_view content_type) = 0;
  virtual void on_body(std::string_view bytes) = 0;
  /// `error` is empty if the whole response arrived. Only this callback may destroy the stream, or send on it again.
  virtual void on_end(std::string_view error) = 0;
};

/// Sends one HTTP/1.1 request at a time, and passes the response on as it arrives. It needs a fraction of libcurl's CPU
/// time, which matters at thousands of streams.
class HttpStream {
 public:
  HttpStream(EventLoop& loop, Endpoint server);
  /// Drops an open request without calling the listener.
  ~HttpStream();
  HttpStream(const HttpStream&) = delete;

  /// `message` is the whole request. The last connection is used again if both sides kept it open.
  void send(std::string message, bool keep_alive, StreamListener& listener);
  /// Closes the connection, and drops an open request without calling the listener.
  void hang_up();

 private:
  class Connection;
  std::shared_ptr<Connection> connection_;
};

/// Builds the request line and the headers for a JSON body, except for `Content-Length`.
std::string request_head(std::string_view method, std::string_view host, std::string_view path, bool keep_alive);

/// Joins `head` and `body` into one request. `head` must end with a whole header line.
std::string request_message(std::string_view head, std::string_view body);

}  // namespace srtctl::net
