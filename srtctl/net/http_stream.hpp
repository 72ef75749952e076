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
  std::string address;  // A numeric one.
  int port = 0;
  std::shared_ptr<TlsContext> tls;  // Null for plain HTTP.
};

class StreamListener {
 public:
  virtual ~StreamListener() = default;

  virtual void on_head(int status, std::string_view content_type) = 0;
  virtual void on_body(std::string_view bytes) = 0;
  /// `error` is empty if the whole response came. The only call that may destroy the stream or send on it again.
  virtual void on_end(std::string_view error) = 0;
};

/// One HTTP/1.1 request at a time, whose response is handed on as it arrives. It costs a fraction of what libcurl does,
/// which counts at thousands of streams.
class HttpStream {
 public:
  HttpStream(EventLoop& loop, Endpoint server);
  /// An open request is dropped without a call.
  ~HttpStream();
  HttpStream(const HttpStream&) = delete;

  /// `message` is the whole request. The last connection is used again if both sides kept it open.
  void send(std::string message, bool keep_alive, StreamListener& listener);
  /// Drops an open request without a call, and its connection.
  void hang_up();

 private:
  class Connection;
  std::shared_ptr<Connection> connection_;
};

/// A request line and headers up to, but without, the `Content-Length` of a JSON body.
std::string request_head(std::string_view method, std::string_view host, std::string_view path, bool keep_alive);

/// `head`, which ends with a whole header line, and `body` as one request.
std::string request_message(std::string_view head, std::string_view body);

}  // namespace srtctl::net
