#include "srtctl/net/http_client.hpp"

#include <unordered_map>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>

#include "srtctl/net/curl_library.hpp"

namespace srtctl::net {

class HttpClient::Multi {
 public:
  explicit Multi(EventLoop& loop) : loop_(loop), timer_(loop) {
    handle_ = curl().multi_init();
    curl().multi_setopt(handle_, CURLMOPT_SOCKETFUNCTION, on_socket);
    curl().multi_setopt(handle_, CURLMOPT_SOCKETDATA, this);
    curl().multi_setopt(handle_, CURLMOPT_TIMERFUNCTION, on_timer);
    curl().multi_setopt(handle_, CURLMOPT_TIMERDATA, this);
    // libcurl's default limit follows the number of open requests, so it would close connections between two rounds of
    // polls.
    curl().multi_setopt(handle_, CURLMOPT_MAXCONNECTS, 8192L);
  }

  ~Multi() {
    for (const auto& transfer : transfers_) {
      curl().multi_remove_handle(handle_, transfer->easy);
      curl().easy_cleanup(transfer->easy);
      curl().slist_free_all(transfer->headers);
    }
    curl().multi_cleanup(handle_);
    for (const auto& [number, socket] : sockets_) socket->forget();
  }

  void send(const HttpRequest& request, std::function<void(HttpResponse)> on_response) {
    if (idle_.empty()) idle_.push_back(transfers_.emplace_back(std::make_unique<Transfer>()).get());
    Transfer& transfer = *idle_.back();
    idle_.pop_back();
    transfer.on_response = std::move(on_response);
    transfer.prepare(request);
    curl().multi_add_handle(handle_, transfer.easy);
  }

 private:
  struct Transfer {
    CURL* easy = curl().easy_init();
    curl_slist* headers = nullptr;
    std::size_t body_limit = 0;
    std::string body;
    std::function<void(HttpResponse)> on_response;

    void prepare(const HttpRequest& request) {
      curl().easy_reset(easy);
      curl().slist_free_all(std::exchange(headers, nullptr));
      body.clear();
      body_limit = request.body_limit;
      curl().easy_setopt(easy, CURLOPT_URL, request.url.c_str());
      curl().easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
      curl().easy_setopt(easy, CURLOPT_PRIVATE, this);
      curl().easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
      curl().easy_setopt(easy, CURLOPT_TIMEOUT_MS,
                         static_cast<long>(std::clamp(request.timeout.count() * 1e3, 1.0, 2e9)));
      curl().easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
      curl().easy_setopt(easy, CURLOPT_WRITEDATA, this);
      trust_system_authorities(easy);
      if (!request.use_proxy) curl().easy_setopt(easy, CURLOPT_PROXY, "");
      if (request.method != "GET") {
        curl().easy_setopt(easy, CURLOPT_POSTFIELDSIZE, static_cast<long>(request.body.size()));
        curl().easy_setopt(easy, CURLOPT_COPYPOSTFIELDS, request.body.c_str());
        curl().easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request.method.c_str());
        headers = curl().slist_append(curl().slist_append(headers, "Content-Type: application/json"), "Expect:");
      }
      for (const std::string& header : request.headers) headers = curl().slist_append(headers, header.c_str());
      curl().easy_setopt(easy, CURLOPT_HTTPHEADER, headers);
    }

    HttpResponse take_response(CURLcode code) {
      using enum HttpResponse::Outcome;
      if (code == CURLE_WRITE_ERROR) return {.error = fmt::format("the body is over {} bytes long", body_limit)};
      if (code == CURLE_OPERATION_TIMEDOUT) return {.outcome = timed_out, .error = "no answer in time"};
      if (code == CURLE_COULDNT_CONNECT) return {.outcome = refused, .error = "nothing accepts the connection"};
      if (code != CURLE_OK) return {.error = curl().easy_strerror(code)};
      long status = 0;
      curl().easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
      return {.outcome = answered, .status = static_cast<int>(status), .body = std::move(body)};
    }
  };

  /// A descriptor that libcurl owns, and the events on it that libcurl is waiting for.
  struct Socket {
    boost::asio::posix::stream_descriptor descriptor;
    int wanted = 0;
    int awaited = 0;

    void forget() {
      wanted = 0;
      descriptor.release();
    }
  };

  static std::size_t on_body(char* bytes, std::size_t, std::size_t count, void* data) {
    auto& transfer = *static_cast<Transfer*>(data);
    if (transfer.body.size() + count > transfer.body_limit) return 0;
    transfer.body.append(bytes, count);
    return count;
  }

  static int on_timer(CURLM*, long milliseconds, void* data) {
    auto& self = *static_cast<Multi*>(data);
    if (milliseconds < 0) {
      self.timer_.cancel();
    } else {
      self.timer_.after(std::chrono::milliseconds(milliseconds), [&self] { self.act(CURL_SOCKET_TIMEOUT, 0); });
    }
    return 0;
  }

  static int on_socket(CURL*, curl_socket_t number, int what, void* data, void*) {
    auto& self = *static_cast<Multi*>(data);
    if (what == CURL_POLL_REMOVE) {
      if (const auto entry = self.sockets_.extract(number)) entry.mapped()->forget();
      return 0;
    }
    auto& socket = self.sockets_[number];
    if (!socket) socket = std::make_shared<Socket>(Socket{{self.loop_.context(), number}});
    socket->wanted = what;
    self.watch(socket);
    return 0;
  }

  void watch(const std::shared_ptr<Socket>& socket) {
    using Descriptor = boost::asio::posix::descriptor_base;
    for (const int event : {CURL_POLL_IN, CURL_POLL_OUT}) {
      if ((socket->wanted & ~socket->awaited & event) == 0) continue;
      socket->awaited |= event;
      socket->descriptor.async_wait(event == CURL_POLL_IN ? Descriptor::wait_read : Descriptor::wait_write,
                                    [this, socket, event](const boost::system::error_code&) {
                                      socket->awaited &= ~event;
                                      if ((socket->wanted & event) == 0) return;
                                      act(socket->descriptor.native_handle(), event);
                                      watch(socket);
                                    });
    }
  }

  void act(curl_socket_t socket, int events) {
    int left = 0;
    curl().multi_socket_action(handle_, socket, events, &left);
    while (const CURLMsg* message = curl().multi_info_read(handle_, &left)) {
      Transfer* transfer = nullptr;
      curl().easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
      HttpResponse response = transfer->take_response(message->data.result);
      curl().multi_remove_handle(handle_, transfer->easy);
      const auto on_response = std::exchange(transfer->on_response, nullptr);
      idle_.push_back(transfer);
      on_response(std::move(response));
    }
  }

  EventLoop& loop_;
  Timer timer_;
  CURLM* handle_ = nullptr;
  std::vector<std::unique_ptr<Transfer>> transfers_;
  std::vector<Transfer*> idle_;
  std::unordered_map<curl_socket_t, std::shared_ptr<Socket>> sockets_;
};

HttpClient::HttpClient(EventLoop& loop) : multi_(std::make_unique<Multi>(loop)) {}
HttpClient::~HttpClient() = default;

void HttpClient::send(const HttpRequest& request, std::function<void(HttpResponse)> on_response) {
  multi_->send(request, std::move(on_response));
}

std::string HttpResponse::describe() const {
  return outcome == Outcome::answered ? fmt::format("status {}", status) : error;
}

HttpResponse fetch(const HttpRequest& request) {
  EventLoop loop;
  HttpClient client(loop);
  HttpResponse result;
  client.send(request, [&](HttpResponse response) {
    result = std::move(response);
    loop.stop();
  });
  loop.run();
  return result;
}

std::string http_url(std::string_view host, int port, std::string_view path) {
  const bool is_ipv6 = std::ranges::count(host, ':') > 1;
  return fmt::format("http://{}{}{}:{}{}", is_ipv6 ? "[" : "", host, is_ipv6 ? "]" : "", port, path);
}

Result<Url> parse_url(std::string_view text) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url(curl().url(), curl().url_cleanup);
  if (curl().url_set(url.get(), CURLUPART_URL, std::string(text).c_str(), CURLU_GUESS_SCHEME) != CURLUE_OK) {
    return fail("`{}` is not a URL", printable(text)).help("give one such as http://localhost:8000");
  }
  const auto part = [&](CURLUPart which) {
    char* value = nullptr;
    curl().url_get(url.get(), which, &value, CURLU_DEFAULT_PORT);
    const std::unique_ptr<char, decltype(&curl_free)> owned(value, curl().free);
    return std::string(value ? value : "");
  };
  return Url{part(CURLUPART_SCHEME), part(CURLUPART_HOST), part(CURLUPART_PORT), part(CURLUPART_PATH)};
}

}  // namespace srtctl::net
