#pragma once

// net/ is the only folder that uses libcurl and Beast, and all its requests run on the event loop. This client is for
// short requests whose whole answer is wanted: job/ uses it for health checks and status calls, and power/ for polling
// exporters. The load generator needs the time of each chunk, so it uses http_stream.hpp. Exporters and simulated
// programs serve through http_server.hpp.

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "srtctl/base/event_loop.hpp"
#include "srtctl/base/files.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::net {

struct HttpRequest {
  std::string url;
  std::string method = "GET";
  std::string body;  // JSON.
  Words headers;     // "Name: value".
  Seconds timeout{5};
  std::size_t body_limit = 64 * kMebibyte;
  bool use_proxy = false;  // Honour the proxy variables. Requests inside a cluster must not use a proxy.
};

struct HttpResponse {
  enum class Outcome { answered, refused, timed_out, failed };

  Outcome outcome = Outcome::failed;
  int status = 0;
  std::string body;
  std::string error;  // Why there is no answer.

  bool ok() const { return outcome == Outcome::answered && status >= 200 && status < 300; }
  /// "status 503", or why there is no answer.
  std::string describe() const;
};

/// Many requests at once through libcurl, over connections that are kept alive.
class HttpClient {
 public:
  explicit HttpClient(EventLoop& loop);
  /// Drops the requests that are still open, without calling back. Do not destroy the client from one of its callbacks.
  ~HttpClient();

  void send(const HttpRequest& request, std::function<void(HttpResponse)> on_response);

 private:
  class Multi;
  std::unique_ptr<Multi> multi_;
};

/// Sends one request, and waits for the response.
HttpResponse fetch(const HttpRequest& request);

/// `http://host:port/path`, with an IPv6 address in brackets.
std::string http_url(std::string_view host, int port, std::string_view path = "");

struct Url {
  std::string scheme;
  std::string host;
  std::string port;
  std::string path;
};

/// The scheme and the port may be left out.
Result<Url> parse_url(std::string_view text);

}  // namespace srtctl::net
