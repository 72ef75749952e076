#include "srtctl/net/http_server.hpp"

#include <optional>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>

#include "srtctl/base/files.hpp"

namespace srtctl::net {
namespace {

namespace http = boost::beast::http;
using Tcp = boost::asio::ip::tcp;
using TcpSocket = boost::asio::basic_stream_socket<Tcp, boost::asio::io_context::executor_type>;

constexpr std::size_t kLargestRequest = 64 * kMebibyte;

}  // namespace

struct HttpServer::Listener : std::enable_shared_from_this<Listener> {
  Listener(EventLoop& event_loop, HttpHandler on_request)
      : loop(event_loop), acceptor(loop.context()), pause(loop), handler(std::move(on_request)) {}

  void accept();

  EventLoop& loop;
  Tcp::acceptor acceptor;
  Timer pause;
  HttpHandler handler;
};

class HttpServer::Connection : public HttpExchange, public std::enable_shared_from_this<Connection> {
 public:
  Connection(TcpSocket socket, std::shared_ptr<Listener> listener)
      : socket_(std::move(socket)), listener_(std::move(listener)) {}

  void read_request() {
    parser_.emplace().body_limit(kLargestRequest);
    http::async_read(socket_, received_, *parser_,
                     [self = shared_from_this()](const boost::system::error_code& error, std::size_t) {
                       if (!error && self->listener_->acceptor.is_open()) self->listener_->handler(self);
                     });
  }

  std::string_view method() const override { return parser_->get().method_string(); }
  std::string_view header(std::string_view name) const override { return parser_->get()[name]; }
  const std::string& body() const override { return parser_->get().body(); }
  bool connected() const override { return connected_; }

  std::string_view path() const override {
    const std::string_view target = parser_->get().target();
    return target.substr(0, target.find('?'));
  }

  void respond(int status, std::string_view content_type, std::string_view body) override {
    queue_head(status, content_type, fmt::format("Content-Length: {}", body.size()));
    if (method() != "HEAD") queued_ += body;
    answered_ = true;
    flush();
  }

  void begin_stream(std::string_view content_type) override {
    queue_head(200, content_type, is_chunked() ? "Transfer-Encoding: chunked" : "Cache-Control: no-cache");
    flush();
  }

  void write(std::string_view chunk) override {
    if (chunk.empty() || !connected_) return;
    if (is_chunked()) {
      fmt::format_to(std::back_inserter(queued_), "{:x}\r\n{}\r\n", chunk.size(), chunk);
    } else {
      queued_ += chunk;
    }
    flush();
  }

  void end_stream() override {
    if (is_chunked()) queued_ += "0\r\n\r\n";
    answered_ = true;
    flush();
  }

 private:
  bool is_chunked() const { return parser_->get().version() >= 11; }

  void queue_head(int status, std::string_view content_type, std::string_view framing) {
    keep_alive_ = parser_->get().keep_alive() && is_chunked();
    const std::string_view reason = http::obsolete_reason(http::int_to_status(status));
    queued_ += fmt::format("HTTP/1.1 {} {}\r\nContent-Type: {}\r\n{}\r\n{}\r\n", status, reason, content_type, framing,
                           keep_alive_ ? "" : "Connection: close\r\n");
  }

  void flush() {
    if (!connected_ || !sending_.empty()) return;
    sending_.swap(queued_);
    boost::asio::async_write(socket_, boost::asio::buffer(sending_),
                             [self = shared_from_this()](const boost::system::error_code& error, std::size_t) {
                               self->connected_ = !error;
                               self->sending_.clear();
                               self->after_write();
                             });
  }

  void after_write() {
    if (!queued_.empty()) return flush();
    if (!connected_ || !std::exchange(answered_, false)) return;
    if (keep_alive_) return read_request();
    boost::system::error_code ignored;
    socket_.close(ignored);
  }

  TcpSocket socket_;
  std::shared_ptr<Listener> listener_;
  boost::beast::flat_buffer received_;
  std::optional<http::request_parser<http::string_body>> parser_;
  std::string queued_;
  std::string sending_;
  bool connected_ = true;
  bool keep_alive_ = false;
  bool answered_ = false;
};

void HttpServer::Listener::accept() {
  acceptor.async_accept(loop.context(), [self = shared_from_this()](boost::system::error_code error, TcpSocket socket) {
    if (!self->acceptor.is_open()) return;
    // The process has most likely run out of descriptors. Try again soon, when some are free.
    if (error) return self->pause.after(Seconds(0.05), [self] { self->accept(); });
    socket.set_option(Tcp::no_delay(true), error);
    std::make_shared<Connection>(std::move(socket), self)->read_request();
    self->accept();
  });
}

Result<std::unique_ptr<HttpServer>> HttpServer::listen(EventLoop& loop, const std::string& address, int port,
                                                       HttpHandler handler) {
  auto listener = std::make_shared<Listener>(loop, std::move(handler));
  try {
    const Tcp::endpoint endpoint(boost::asio::ip::make_address(address), static_cast<std::uint16_t>(port));
    listener->acceptor = Tcp::acceptor(loop.context(), endpoint);
  } catch (const boost::system::system_error& error) {
    return fail("cannot listen on {}:{}: {}", address, port, error.code().message());
  }
  listener->accept();
  return std::unique_ptr<HttpServer>(new HttpServer(std::move(listener)));
}

HttpServer::~HttpServer() {
  boost::system::error_code ignored;
  listener_->acceptor.close(ignored);
  listener_->pause.cancel();
}

int HttpServer::port() const { return listener_->acceptor.local_endpoint().port(); }

}  // namespace srtctl::net
